#include "store.h"

namespace {

struct DiskStore : Store {
  void save() override {
    sync();  // expect: sync-call
  }
  void migrate() override { sync(); }
};

struct Patient {
  static void wait() { sleep(5); }
};

}  // namespace

Store* openStore() {
  Retrier<Patient>().attempt();
  twice([](auto seconds) { sleep(seconds); });
  return new DiskStore;
}

Router::Router() {}

void report(int) {
  sleep(1);  // expect: sync-call
}

void report(const char*) { sleep(1); }
