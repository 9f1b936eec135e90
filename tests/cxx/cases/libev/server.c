#include <ev.h>
#include <signal.h>
#include <unistd.h>

static void on_input(struct ev_loop* loop, ev_io* watcher, int events) {
  ev_sleep(0.5);  // expect: sync-call
}

static void on_step(struct ev_loop* loop, ev_timer* watcher, int events) {
  ev_feed_event(loop, watcher, EV_TIMER);  // expect: recursive-tick
}

static void on_slice(struct ev_loop* loop, ev_timer* watcher, int events) {
  ev_timer_set(watcher, 0, 0);
  ev_timer_start(loop, watcher);
}

static void on_reload(struct ev_loop* loop, ev_signal* watcher, int events) {
  sync();  // expect: sync-call
}

static void on_stop(struct ev_loop* loop, ev_signal* watcher, int events) { sync(); }

int main(void) {
  ev_io input;
  ev_timer step, slice;
  ev_signal reload, stop;
  ev_io_init(&input, on_input, 0, EV_READ);
  ev_timer_init(&step, on_step, 1, 0);
  ev_timer_init(&slice, on_slice, 1, 0);
  ev_signal_init(&reload, on_reload, SIGHUP);
  ev_signal_init(&stop, on_stop, SIGTERM);
  return ev_run(EV_DEFAULT, 0);
}
