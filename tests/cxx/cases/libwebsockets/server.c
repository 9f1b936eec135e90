// needs: libwebsockets.h
#include <libwebsockets.h>
#include <unistd.h>

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *data, size_t length) {
  usleep(1000);  // expect: sync-call
  return 0;
}
static void on_timer(lws_sorted_usec_list_t *timer) { sleep(1); }  // expect: sync-call

static const struct lws_protocols protocols[] = {{"chat", on_event, 0, 0}, {0}};

int main(void) {
  static lws_sorted_usec_list_t timer;
  struct lws_context_creation_info settings = {0};
  settings.protocols = protocols;
  sleep(1);  // silent: start-up
  struct lws_context *context = lws_create_context(&settings);
  lws_sul_schedule(context, 0, &timer, on_timer, 1000);
  while (lws_service(context, 0) >= 0) continue;
}
