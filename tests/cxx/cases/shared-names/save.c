#include <unistd.h>

int spawn(void);

void save(void) {
  if (spawn() == 0) sleep(1);  // silent: the child sleeps
}
