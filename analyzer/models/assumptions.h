// The figures and words of rules/assumptions.toml, which says what each is.
#pragma once

#include <string>
#include <vector>

namespace stallcheck::models {

struct Assumptions {
  static const Assumptions& shipped();

  double rowsFromJobs, rowsFromBulk, rowsFromHandlers, rowsFromSeeds, rowsFromUnseen, groups;
  double state, nativeState, registry, connections, outsideBytes, outsideItems, unlimitedBytes;
  std::vector<std::string> many, one, write, insert, bulk, limit, condition, merge, table, list, loose, holder, catalog,
      key;
};

}  // namespace stallcheck::models
