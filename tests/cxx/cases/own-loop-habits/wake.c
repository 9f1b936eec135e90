// needs: event2/event.h
#include <event2/event.h>
#include <stdint.h>
#include <unistd.h>

void *queue_pop(void);
void handle(void *job);

static void on_wake(int descriptor, short what, void *unused) {
  uint64_t count = 0;
  read(descriptor, &count, sizeof count);
  for (uint64_t turn = 0; turn < count; turn++) {  // silent: it ends with the queue
    void *job = queue_pop();
    if (job == NULL) return;
    handle(job);
  }
  for (uint64_t turn = 0; turn < count; turn++) handle(NULL);  // expect: unbounded-loop
}

void watch(struct event_base *base, int descriptor) { event_new(base, descriptor, EV_READ, on_wake, NULL); }
