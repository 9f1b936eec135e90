// needs: event2/event.h
#include <event2/event.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/socket.h>

static bool matches(const char *pattern, const char *text) {
  while (*pattern != '\0' && *pattern != '*') {
    if (*pattern++ != *text++) return false;
  }
  if (*pattern == '\0') return *text == '\0';
  for (; *text != '\0'; text++) {
    if (matches(pattern + 1, text)) return true;  // expect: exponential-recursion
  }
  return pattern[1] == '\0';
}

static void on_request(int client, short what, void *address) {
  char line[512] = "";
  recv(client, line, sizeof line - 1, 0);
  matches(line, line + 256);

  int waiting = socket(AF_INET, SOCK_STREAM, 0);
  connect(waiting, address, 16);  // expect: sync-call
  int quick = socket(AF_INET, SOCK_STREAM, 0);
  fcntl(quick, F_SETFL, O_NONBLOCK);
  connect(quick, address, 16);  // silent: it returns at once
}

void serve(struct event_base *base, int client) { event_new(base, client, EV_READ, on_request, NULL); }
