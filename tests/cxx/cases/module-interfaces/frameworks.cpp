// Just enough of two libraries that Debian has no headers for.
#include <unistd.h>

namespace crow {
struct DynamicRule {
  template <typename Handler>
  void operator()(Handler) {}
};
struct Crow {
  DynamicRule& route_dynamic(const char* path);
};
}  // namespace crow

namespace seastar {
template <typename Action>
void keep_doing(Action) {}
}  // namespace seastar

void start(crow::Crow& app) {
  sleep(1);                                     // silent: no loop calls it
  app.route_dynamic("/nap")([] { sleep(1); });  // expect: sync-call
  seastar::keep_doing([] { sleep(1); });        // expect: sync-call
}
