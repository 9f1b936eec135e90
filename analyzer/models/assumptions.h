// The figures of rules/assumptions.toml, which says what each is.
#pragma once

namespace stallcheck::models {

struct Assumptions {
  static const Assumptions& shipped();

  double rowsFromJobs, rowsFromBulk, rowsFromHandlers, rowsFromSeeds, rowsFromUnseen, groups;
  double state, nativeState, registry, connections, outsideBytes, outsideItems, unlimitedBytes;
  double folderFiles, assetBytes;
  double operatorBytes, operatorItems, rareRunsADay;
};

}  // namespace stallcheck::models
