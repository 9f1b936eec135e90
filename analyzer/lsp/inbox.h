#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>

namespace stallcheck::lsp {

// The client's messages. A thread reads them ahead, so an analysis can see that a newer edit is waiting.
class Inbox {
 public:
  // The thread that reads may be blocked for good, so it is detached and shares the inbox.
  static std::shared_ptr<Inbox> open();

  // Waits for a message, which is "discarded" if it was not JSON. Empty at the end of the input.
  std::optional<nlohmann::json> take();
  // Whether no message comes within this time.
  bool staysIdle(std::chrono::milliseconds time);
  using Test = std::function<bool(const nlohmann::json&)>;
  bool holds(const Test& wanted);

  // While this lives, a waiting message that passes the test cancels the analysis.
  class Interruption {
   public:
    Interruption(Inbox& inbox, Test test) : inbox_(inbox) { inbox_.interruptOn(std::move(test)); }
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption() { inbox_.interruptOn(nullptr); }

   private:
    Inbox& inbox_;
  };

 private:
  void readAll();
  void interruptOn(Test test);

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<nlohmann::json> messages_;
  Test interrupts_;
  bool ended_ = false;
  std::exception_ptr failure_;
};

// Empty for a response, and for what is no message at all.
std::string_view methodOf(const nlohmann::json& message);

}  // namespace stallcheck::lsp
