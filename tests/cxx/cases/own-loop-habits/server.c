#include <signal.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <unistd.h>

struct walk {
  void (*visit)(const char *name);
};
static void walk_folder(struct walk *walk) { walk->visit("a"); }

static void remove_file(const char *name) { unlink(name); }  // expect: sync-call
static void warm_file(const char *name) { usleep(1000); }    // silent: only start-up walks with it

static void on_delete(void) {
  struct walk walk;
  walk.visit = remove_file;
  walk_folder(&walk);
}

static volatile sig_atomic_t reload;
static void on_hangup(int number) { reload = 1; }

int main(void) {
  struct walk walk;
  struct stat status;
  walk.visit = warm_file;
  walk_folder(&walk);
  signal(SIGHUP, on_hangup);
  for (;;) {
    epoll_wait(0, 0, 8, -1);
    on_delete();
    if (reload) {
      stat("server.conf", &status);  // silent: one cheap call, when an operator asks for it
      sleep(1);                      // expect: sync-call
    }
  }
}
