#include "harness/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include "report/terminal.h"

namespace stallcheck::harness {

Progress::Progress(size_t total) : total_(total), live_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { clearLine(); }

void Progress::clearLine() const {
  if (live_) std::fputs("\r\033[K", stderr);
}

void Progress::begin(std::string_view name) {
  heading_ = fmt::format("[{}/{}] {}", ++begun_, total_, report::printable(name));
  step("");
}

void Progress::step(std::string_view text) const {
  clearLine();
  if (live_) fmt::print(stderr, "{}: {}", heading_, report::printable(text));
}

void Progress::end(std::string_view outcome) const {
  clearLine();
  fmt::print(stderr, "{}: {}\n", heading_, report::printable(outcome));
}

}  // namespace stallcheck::harness
