#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

#include "jobs.h"

#define PAUSE() sleep(1)
#define RETRY(call) do { if (call) break; } while (0)

static void refresh(void) { sleep(1); }  // jobs.c has a `refresh` too, and only that one serves

struct task {
  void (*run)(void* context);
  void* context;
};

static void drain(void* context) {
  RETRY(usleep(*(int*)context));  // expect: sync-call
}

static void on_tick(uv_timer_t* timer) {
  struct task* task = timer->data;
  task->run(task->context);
  run_job(0);
  nap();
  PAUSE();  // expect: sync-call
  if (0) sleep(1);
  sleep(1);  // stallcheck-ignore sync-call -- shows that comments are read
}

int main(void) {
  static int delay = 500;
  struct task task = {.context = &delay, .run = drain};
  uv_timer_t timer;
  refresh();
  timer.data = &task;
  uv_timer_start(&timer, on_tick, 1, 1);
  return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
