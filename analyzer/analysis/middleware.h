#pragma once

#include <unordered_map>
#include <vector>

#include "analysis/contexts.h"

namespace stallcheck::analysis {

// It keeps its answers, so it belongs to one thread.
class Middleware {
 public:
  Middleware(const Code& code, const Contexts& contexts);

  // The functions that see a request before this entry point does, in order: middleware that is mounted in its package
  // on a prefix of its URL, and those that stand before it in its own registration. None for kNone.
  const std::vector<FunctionId>& before(EntryId entry);

 private:
  [[nodiscard]] std::vector<FunctionId> find(const Entry& entry) const;

  const Code& code_;
  std::vector<std::pair<const Entry*, std::string_view>> mounted_;  // each with its prefix
  std::unordered_map<EntryId, std::vector<FunctionId>> before_;
};

}  // namespace stallcheck::analysis
