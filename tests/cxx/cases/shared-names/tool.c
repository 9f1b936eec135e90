#include <poll.h>

// A library outside the project defines it. save.c cannot, since that needs the server's `spawn`.
void save(void);

int main(void) {
  for (;;) {
    poll(0, 0, -1);
    save();
  }
}
