// Each loop of `serve` but the last ends by its own work, within one buffer or list.
#include <string.h>
#include <sys/epoll.h>
#include <sys/queue.h>
#include <sys/socket.h>

struct job { TAILQ_ENTRY(job) link; };
static TAILQ_HEAD(, job) jobs;
struct ring { struct ring *prev, *next; };
static struct { struct ring frames; int stopped; } state;
#define ring_empty(h) (h == (h)->prev)
#define ring_remove(x) (x)->next->prev = (x)->prev; (x)->prev->next = (x)->next

static void serve(int fd, void **slots) {
  char line[512];
  recv(fd, line, sizeof line, 0);
  char *end = strchr(line, '\n');
  for (long i = 0; i < end - line; i++) line[i] ^= 1;
  for (char *p = line; *p; p++) *p ^= 1;
  while (!TAILQ_EMPTY(&jobs)) {
    struct job *first = TAILQ_FIRST(&jobs);
    TAILQ_REMOVE(&jobs, first, link);
  }
  while (!ring_empty(&state.frames)) {
    struct ring *first = (&state.frames)->next;
    ring_remove(first);
  }
  for (;;) {
    void *slot;
    memcpy(&slot, slots, sizeof slot);
    if (slot == line) break;
    slots++;
  }
  while (!state.stopped) {}  // expect: busy-wait
}

int main(void) {
  for (;;) {
    epoll_wait(0, 0, 8, -1);
    serve(0, 0);
  }
}
