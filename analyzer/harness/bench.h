#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/fixture.h"
#include "harness/results.h"
#include "process/process.h"
#include "process/scratch.h"

namespace stallcheck::harness {

// We were told to end. Every child has ended by the time that this is thrown.
struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

// The program under measurement did not compile, start or answer.
struct Broken : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Arguments = std::vector<std::string>;

// The tools that measuring needs, and a folder to use them in. Any member may throw Interrupted.
class Bench {
 public:
  // Throws UserError without Node.js.
  Bench();

  [[nodiscard]] const std::string& machine() const { return machine_; }
  [[nodiscard]] std::filesystem::path script(std::string_view name) const { return scratch_.path() / name; }

  // An empty one, which lasts as long as the bench.
  [[nodiscard]] std::filesystem::path newFolder() const;

  // What stands in the way of compiling C++ that includes `headers`, if anything.
  [[nodiscard]] std::optional<std::string> lacksForCxx(const std::vector<std::string>& headers) const;
  // One program for each source. Throws Broken.
  [[nodiscard]] std::vector<std::string> compile(const std::vector<std::filesystem::path>& sources,
                                                 const Arguments& flags) const;
  // The standard output of a command that must succeed. Throws Broken.
  [[nodiscard]] std::string output(const Arguments& arguments) const;

  // One run for each of `servers`, in order. `names` are their forms', for messages. Throws Broken.
  [[nodiscard]] std::vector<Run> drive(const Fixture& fixture, double size, const std::vector<Arguments>& servers,
                                       const std::vector<std::string>& names) const;

  // In a process group of its own, and by default in the scratch folder.
  [[nodiscard]] process::Result run(process::Command command) const;

 private:
  process::Scratch scratch_;
  std::string machine_;
  mutable size_t folders_ = 0;
};

}  // namespace stallcheck::harness
