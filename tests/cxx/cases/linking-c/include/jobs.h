#include <unistd.h>

void run_job(int index);

static inline void nap(void) {
  sleep(2);  // expect: sync-call
}
