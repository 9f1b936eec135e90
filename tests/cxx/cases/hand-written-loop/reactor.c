#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

static int poller;
static void (*handlers[64])(int fd);

static void on_input(int fd) {
  char bytes[64];
  read(fd, bytes, sizeof bytes);
  struct pollfd reply = {fd, POLLIN, 0};
  poll(&reply, 1, 0);
  poll(&reply, 1, 5000);  // expect: sync-call
  if (fork() == 0) {      // expect: worker-per-request
    sleep(5);
    _exit(0);
  }
}

static void run_once(void) {
  struct epoll_event ready[16];
  int count = epoll_wait(poller, ready, 16, -1);
  for (int i = 0; i < count; i++) handlers[ready[i].data.fd](ready[i].data.fd);
}

static void* janitor(void* unused) {
  for (;;) sleep(60);
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, janitor, NULL);
  while ((poller = epoll_create1(0)) < 0) sleep(1);
  handlers[0] = on_input;
  for (;;) run_once();
}
