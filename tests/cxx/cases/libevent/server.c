#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

static struct event_base* base;
static struct event *again, *wake;

struct member {
  char* name;
  TAILQ_ENTRY(member) entries;
};
static TAILQ_HEAD(, member) members = TAILQ_HEAD_INITIALIZER(members);

struct tag {
  int id;
  struct tag* next;
};
static struct tag* tags;

static void on_join(struct evhttp_request* request, void* unused) {
  struct member* member = malloc(sizeof *member);
  TAILQ_INSERT_TAIL(&members, member, entries);
  struct tag* tag = malloc(sizeof *tag);
  tag->next = tags;
  tags = tag;
}

static void on_twins(struct evhttp_request* request, void* unused) {
  struct member *one, *other;
  int twins = 0;
  TAILQ_FOREACH(one, &members, entries) {
    TAILQ_FOREACH(other, &members, entries) twins += strcmp(one->name, other->name) == 0;  // expect: nested-loop
  }
  for (struct tag* tag = tags; tag != NULL; tag = tag->next) {
    struct tag* later = tag->next;
    while (later) {  // expect: nested-loop
      twins += later->id == tag->id;
      later = later->next;
    }
  }
  TAILQ_FOREACH(one, &members, entries) {
    for (int i = 0; i < 8; i++) twins += one->name[i];
  }
}

static long tilings(int width) {
  return width < 2 ? 1 : tilings(width - 1) + tilings(width - 2);  // expect: exponential-recursion
}

static void on_tilings(struct evhttp_request* request, void* unused) {
  tilings(atoi(evhttp_request_get_uri(request) + 9));
  bufferevent_socket_connect_hostname(NULL, NULL, AF_INET, "example.com", 80);  // expect: sync-call
  evhttp_connection_base_new(NULL, NULL, "example.com", 80);                    // expect: sync-call
  evhttp_connection_base_new(NULL, NULL, "10.0.0.1", 80);
  event_active(wake, 0, 0);
}

static void on_again(evutil_socket_t fd, short what, void* unused) {
  event_active(again, EV_TIMEOUT, 0);  // expect: recursive-tick
}

static void on_wake(evutil_socket_t fd, short what, void* unused) {
  const struct timeval now = {0, 0};
  event_add(wake, &now);
}

static void on_stop(evutil_socket_t fd, short what, void* unused) { sync(); }

int main(void) {
  base = event_base_new();
  struct evhttp* http = evhttp_new(base);
  evhttp_set_cb(http, "/join", on_join, NULL);
  evhttp_set_cb(http, "/twins", on_twins, NULL);
  evhttp_set_gencb(http, on_tilings, NULL);
  again = evtimer_new(base, on_again, NULL);
  wake = evtimer_new(base, on_wake, NULL);
  evsignal_add(evsignal_new(base, SIGINT, on_stop, NULL), NULL);
  return event_base_dispatch(base);
}
