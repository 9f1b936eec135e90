#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>

typedef struct dict dict;
typedef struct dictIterator dictIterator;
int dictAdd(dict *table, const char *key) { return table != 0 && key != 0; }
dictIterator *dictGetIterator(dict *table) { return 0; }
const char *dictNext(dictIterator *iterator) { return 0; }

static struct { dict *keys; dict *options; } server;

static int count_twins(void) {
  int twins = 0;
  const char *key, *other;
  dictIterator *outer = dictGetIterator(server.keys);
  while ((key = dictNext(outer))) {
    dictIterator *inner = dictGetIterator(server.keys);
    while ((other = dictNext(inner))) twins += strcmp(key, other) == 0;  // expect: nested-loop
  }
  // Silent: only start-up adds options.
  outer = dictGetIterator(server.options);
  while ((key = dictNext(outer))) {
    dictIterator *inner = dictGetIterator(server.options);
    while ((other = dictNext(inner))) twins += strcmp(key, other) == 0;
  }
  return twins;
}

static void serve(int fd) {
  char key[64];
  recv(fd, key, sizeof key, 0);
  dictAdd(server.keys, key);
  count_twins();
}

int main(void) {
  dictAdd(server.options, "port");
  for (;;) {
    epoll_wait(0, 0, 8, -1);
    serve(0);
  }
}
