#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace stallcheck::harness {

// On standard error: one line for each piece of work as it ends and, on a terminal, the step that is under way.
class Progress {
 public:
  explicit Progress(size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin(std::string_view name);
  void step(std::string_view text) const;
  void end(std::string_view outcome) const;

 private:
  void clearLine() const;

  size_t total_;
  size_t begun_ = 0;
  bool live_;
  std::string heading_;
};

}  // namespace stallcheck::harness
