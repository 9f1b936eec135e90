#include <uv.h>

#include <memory>

#include "store.h"

namespace {

struct Patient {
  static void wait() {
    sleep(1);  // expect: sync-call
  }
};

struct Throttle {
  void operator()(int seconds) const {
    sleep(seconds);  // expect: sync-call
  }
};

struct Session {
  explicit Session(int) {
    sleep(1);  // expect: sync-call
  }
  explicit Session(const char*) { sleep(1); }
};

struct Flusher {
  ~Flusher() {
    sync();  // expect: sync-call
  }
};

class Server {
 public:
  explicit Server(Store* store) : store_(store) {
    router_.routes["bound"] = std::bind(&Server::bound, this, std::placeholders::_1);
    router_.routes.emplace("functor", Throttle());
    router_.routes.insert({"generic", [](auto seconds) {
                             sleep(seconds);  // expect: sync-call
                           }});
    timer_.data = this;
    uv_timer_start(&timer_, [](uv_timer_t* timer) { static_cast<Server*>(timer->data)->tick(); }, 1, 1);
  }

 private:
  void tick() {
    store_->save();
    Retrier<Patient>().attempt();
    report(1);
    std::make_shared<Session>(1);
    const Flusher flusher;
    if (const auto route = router_.routes.find("bound"); route != router_.routes.end()) route->second(1);
    router_.fallback();
    (this->*step_)();
    twice([](auto seconds) {
      sleep(seconds);  // expect: sync-call
    });
  }

  void bound(int seconds) {
    sleep(seconds);  // expect: sync-call
  }

  void firstStep() {
    sleep(1);  // expect: sync-call
  }

  std::unique_ptr<Store> store_;
  Router router_;
  uv_timer_t timer_;
  void (Server::*step_)() = &Server::firstStep;
};

}  // namespace

int main() {
  Store* store = openStore();
  store->migrate();
  report("starting");
  std::make_shared<Session>("first");
  Server server(store);
  return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
