#include <unistd.h>

#include "redismodule.h"

static int nap(void *context, void **arguments, int count) { return sleep(1); }  // expect: sync-call

int RedisModule_OnLoad(void *context) {
  sleep(1);  // silent: it runs once, as the module is loaded
  return RedisModule_CreateCommand(context, "nap", nap, "", 0, 0, 0);
}
