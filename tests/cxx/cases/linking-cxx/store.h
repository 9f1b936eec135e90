#pragma once
#include <unistd.h>

#include <functional>
#include <map>
#include <string>

struct Store {
  virtual ~Store() = default;
  virtual void save() = 0;
  virtual void migrate() { sleep(1); }
};

template <class Policy>
struct Retrier {
  void attempt() { Policy::wait(); }
};

template <class Work>
void twice(Work work) {
  work(1);
  work(2);
}

struct Router {
  std::map<std::string, std::function<void(int)>> routes;
  std::function<void()> fallback = [] {
    sleep(1);  // expect: sync-call
  };
  Router();
};

Store* openStore();
void report(int code);
void report(const char* text);
