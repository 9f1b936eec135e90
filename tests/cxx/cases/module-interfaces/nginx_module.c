#include <unistd.h>

#include "_deps/ngx_http.h"

struct location {
  ngx_http_handler_pt handler;
};

static long answer(void *request) { return sleep(1); }  // expect: sync-call

void read_directive(struct location *location) {
  sleep(1);  // silent: the settings are being read
  location->handler = answer;
}
