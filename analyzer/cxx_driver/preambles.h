// Most of a C++ unit's time goes to the same libraries' headers as in the other units, so those are compiled once.
#pragma once

#include <memory>
#include <mutex>

#include "cxx_driver/commands.h"
#include "cxx_driver/unit_report.h"
#include "process/scratch.h"

namespace stallcheck::cxx_driver {

class Preambles {
 public:
  struct Preamble {
    std::string path;  // of the precompiled header; empty when it did not compile
    std::vector<UnitReport::Input> inputs;
  };

  // `units` are those that have to be parsed.
  Preambles(const Request& request, Commands& commands, std::filesystem::path helper,
            const std::vector<std::string>& units);

  // Null for a unit that shares too little, or that configures the libraries by a macro. The first call for a preamble
  // compiles it. Several threads may call at once.
  const Preamble* of(const std::string& unit);

 private:
  struct Shared {
    UnitCommand command;
    std::filesystem::path header;
    std::once_flag compiled;
    Preamble preamble;
    std::set<std::string> macros;  // of all its units; once it is compiled, only those that its headers mention
  };

  const Request& request_;
  std::filesystem::path helper_;
  std::optional<process::Scratch> scratch_;
  std::map<std::string, std::shared_ptr<Shared>> byUnit_;
  std::map<std::string, std::set<std::string>> macros_;  // by unit
};

}  // namespace stallcheck::cxx_driver
