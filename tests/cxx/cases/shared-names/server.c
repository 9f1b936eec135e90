#include <sys/epoll.h>
#include <unistd.h>

void save(void);
int spawn(void) { return fork(); }  // expect: worker-per-request

int main(void) {
  for (;;) {
    epoll_wait(0, 0, 8, -1);
    save();
  }
}
