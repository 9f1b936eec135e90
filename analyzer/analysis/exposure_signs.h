// What the code shows of who it is for. Exposures weighs these signs.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analysis/file_roles.h"
#include "analysis/once.h"

namespace stallcheck::analysis {

// Code under a condition that production does not meet, and the functions and files that only such code uses.
Regions findDevelopmentRegions(const Code& code, std::span<const Fact> facts);
std::vector<bool> findDevelopmentFunctions(const Code& code, const Regions& regions, std::span<const Role> roles);

// By file: why its name says that production does not run it, or "".
std::vector<std::string_view> findDevelopmentFiles(const Code& code);

struct OperatorCheck {
  enum class Place : uint8_t { None, BeforeFunction, InFunction, AfterFunction };
  Place place = Place::None;  // beside the entry's function, which may be one middleware of several
  NodeId from = kNone;        // within the function: where only operators go on
};

// By entry: the check that lets in only those who run the installation.
std::vector<OperatorCheck> findOperatorChecks(const Code& code);

// Code that runs only after a signal has set a flag, as a reload does.
Regions findSignalRegions(const Code& code, std::span<const Fact> facts);

// Whether its schedule or interval gives only a few runs a day.
bool isRareJob(const Code& code, const Entry& entry);

}  // namespace stallcheck::analysis
