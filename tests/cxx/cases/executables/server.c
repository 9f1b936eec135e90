#include <sys/epoll.h>
#include <unistd.h>

#include "hooks.h"

static void on_tick(void) { usleep(5000); }  // expect: sync-call

int main(void) {
  set_hook(on_tick);
  for (;;) {
    epoll_wait(0, 0, 8, -1);
    run_hook();
  }
}
