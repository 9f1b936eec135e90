#include "lsp/inbox.h"

#include <algorithm>
#include <thread>

#include "lsp/transport.h"

namespace stallcheck::lsp {

using nlohmann::json;

std::string_view methodOf(const json& message) {
  const auto method = message.find("method");
  if (method == message.end() || !method->is_string()) return {};
  return method->get_ref<const std::string&>();
}

std::shared_ptr<Inbox> Inbox::open() {
  auto inbox = std::make_shared<Inbox>();
  std::thread([inbox] { inbox->readAll(); }).detach();
  return inbox;
}

void Inbox::readAll() {
  std::exception_ptr failure;
  try {
    while (const auto body = readFrame()) {
      json message = json::parse(*body, nullptr, /*allow_exceptions=*/false);
      const bool last = methodOf(message) == "exit";
      const std::scoped_lock lock(mutex_);
      messages_.push_back(std::move(message));
      arrived_.notify_one();
      if (last) break;
    }
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  failure_ = failure;
  arrived_.notify_one();
}

std::optional<json> Inbox::take() {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, [&] { return ended_ || !messages_.empty(); });
  if (messages_.empty()) {
    if (failure_) std::rethrow_exception(failure_);
    return std::nullopt;
  }
  std::optional<json> message(std::in_place, std::move(messages_.front()));
  messages_.pop_front();
  return message;
}

bool Inbox::idle() {
  const std::scoped_lock lock(mutex_);
  return messages_.empty();
}

bool Inbox::holds(const std::function<bool(const json&)>& wanted) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(messages_, wanted);
}

}  // namespace stallcheck::lsp
