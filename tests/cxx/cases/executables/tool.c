#include <poll.h>
#include <unistd.h>

#include "hooks.h"

static void on_step(void) { sleep(1); }  // silent: this program has no loop, and the server does not link it

void *flush_logs(void *watchers);

int main(void) {
  set_hook(on_step);
  run_hook();
  flush_logs(0);
}

// Silent: a poll that never waits makes no event loop of the loop around it.
void *flush_logs(void *watchers) {
  for (;;) {
    poll(watchers, 1, 0);
    usleep(1000);
  }
}
