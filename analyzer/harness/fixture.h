// A fixture as its folder describes it. docs/measuring.md documents the form.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace stallcheck::harness {

struct Form {
  std::string name;  // "blocking", "fixed" or "fixed-map"
  std::filesystem::path source;
};

struct Fixture {
  std::filesystem::path folder;  // absolute
  std::string name;              // "rule/folder"
  std::string rule;
  std::string language;  // "js" or "cxx"
  std::string summary;
  std::string unit;
  std::vector<double> sizes;  // whole numbers, rising
  std::vector<Form> forms;    // the blocking one first, then at least one fix

  std::string protocol;  // "http" or "lines"
  std::string setup;
  std::string request;
  std::string ping;
  std::string victim;
  bool oneClientPerUnit = false;
  double watchMs = 0;
  double deadlineMs = 0;
  bool sameAnswer = true;

  std::set<std::string> packages;    // JavaScript: the npm packages that it imports
  std::vector<std::string> headers;  // C++: without one of these, the fixture is skipped
  std::vector<std::string> flags;
};

// The fixtures in and below `folders`, by name. With no folder, the shipped ones. Throws UserError.
std::vector<Fixture> findFixtures(const std::vector<std::string>& folders);

}  // namespace stallcheck::harness
