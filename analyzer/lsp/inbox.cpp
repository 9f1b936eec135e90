#include "lsp/inbox.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "lsp/transport.h"
#include "source/text.h"
#include "support/cancellation.h"

namespace stallcheck::lsp {

using nlohmann::json;

namespace {

// The length of the surrogate at the start of `text`, as an escape or in the bytes that UTF-8 forbids, or 0.
size_t surrogateLength(std::string_view text, std::string_view secondDigits = "89abABcdefCDEF") {
  if (text.size() >= 3 && text[0] == '\xED' && static_cast<unsigned char>(text[1]) >= 0xA0) return 3;
  const bool isEscape = text.size() >= 6 && (text.starts_with("\\ud") || text.starts_with("\\uD"));
  return isEscape && secondDigits.find(text[3]) != std::string_view::npos ? 6 : 0;
}

// A buffer may hold lone surrogates and bytes that are not UTF-8, which the JSON parser refuses. Each becomes U+FFFD,
// which takes the same one column.
std::string wellFormed(std::string_view body) {
  std::string text;
  while (!body.empty()) {
    std::string_view rest = body;
    bool isValid = true;
    if (surrogateLength(body, "89abAB") == 6 && surrogateLength(body.substr(6), "cdefCDEF") == 6) {
      rest.remove_prefix(12);
    } else if (const size_t length = surrogateLength(body); length > 0) {
      rest.remove_prefix(length);
      isValid = false;
    } else if (body.starts_with("\\\\")) {
      rest.remove_prefix(2);
    } else {
      isValid = source::takeCharacter(rest) != source::kReplacementCharacter;
    }
    text += isValid ? body.substr(0, body.size() - rest.size()) : "\uFFFD";
    body = rest;
  }
  return text;
}

}  // namespace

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
      if (message.is_discarded()) message = json::parse(wellFormed(*body), nullptr, /*allow_exceptions=*/false);
      const bool last = methodOf(message) == "exit";
      const std::scoped_lock lock(mutex_);
      if (interrupts_ && interrupts_(message)) setCancelled(true);
      messages_.push_back(std::move(message));
      arrived_.notify_one();
      if (last) break;
    }
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  // Only the taker may keep a reference, since ThreadSanitizer cannot see an exception's count of them.
  failure_ = std::exchange(failure, nullptr);
  arrived_.notify_one();
}

std::optional<json> Inbox::take() {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, [&] { return ended_ || !messages_.empty(); });
  if (messages_.empty()) {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return std::nullopt;
  }
  std::optional<json> message(std::in_place, std::move(messages_.front()));
  messages_.pop_front();
  return message;
}

bool Inbox::staysIdle(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  return !arrived_.wait_for(lock, time, [&] { return !messages_.empty(); });
}

void Inbox::interruptOn(Test test) {
  const std::scoped_lock lock(mutex_);
  interrupts_ = std::move(test);
  setCancelled(interrupts_ && std::ranges::any_of(messages_, interrupts_));
}

bool Inbox::holds(const Test& wanted) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(messages_, wanted);
}

}  // namespace stallcheck::lsp
