#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

struct client { int fd; int command; void *data; };
struct command { const char *name; void (*run)(struct client *); };
struct events { void (*readable)(struct client *); void (*expired)(int, int, int); };

static void pause_if(int seconds) {
  if (seconds > 0) sleep(seconds);  // silent: its one caller passes 0
}
static void get_command(struct client *client) { pause_if(0); }
static void write_snapshot(int fd) { fsync(fd); }  // silent: only the forked child gets here
static void leave(int status) { _exit(status); }
static void save_command(struct client *client) {
  char header[16];
  pread(client->fd, header, sizeof header, 0);  // expect: sync-call
  if (fork() == 0) {  // expect: worker-per-request
    write_snapshot(client->fd);
    leave(0);
  }
}

#define ROW(name, handler) {name, handler},
#define ROW_TYPE command
#include "table.inc"

static void on_readable(struct client *client) { commands[client->command].run(client); }
static void on_close(struct client *client) { sleep(1); }  // silent: it is only kept as data
static void set_handler(void (**slot)(struct client *), void (*handler)(struct client *)) { *slot = handler; }

int main(void) {
  static struct events events;
  static struct client client;
  client.data = on_close;
  set_handler(&events.readable, on_readable);
  for (;;) {
    struct epoll_event ready;
    epoll_wait(0, &ready, 1, -1);
    events.readable(&client);
  }
}
