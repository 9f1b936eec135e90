#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "contract.h"
#include "ir/print.h"
#include "js/lower.h"
#include "support/parallel.h"

namespace stallcheck::js {

// Also checks the contract.
inline ir::Summary summaryOf(std::string_view path, std::string_view text) {
  ir::Summary summary;
  onLargeStack([&] { summary = lower(path, text); });
  EXPECT_EQ(breachOfContract(summary, text.size()), "") << text.substr(0, 2000);
  return summary;
}

// The top-level statements on one line.
inline std::string statementsOf(const ir::Summary& summary) {
  std::string all;
  for (uint32_t node = 2; node < summary.nodes.size(); node = summary.nodes[node].after) {
    all.append(all.empty() ? "" : " ").append(ir::print(summary, node, {.indent = false}));
  }
  return all;
}

inline std::string lowered(std::string_view path, std::string_view text) {
  const ir::Summary summary = summaryOf(path, text);
  EXPECT_TRUE(summary.problems.empty()) << path << ": " << text;
  return statementsOf(summary);
}

struct Case {
  std::string_view code;
  std::string_view expected;
};

inline void expectLowered(std::initializer_list<std::string_view> paths, std::initializer_list<Case> cases) {
  for (const std::string_view path : paths) {
    for (const Case& row : cases) EXPECT_EQ(lowered(path, row.code), row.expected) << path << ": " << row.code;
  }
}

// Here `expected` is code too.
inline void expectSame(std::string_view path, std::string_view expectedPath, std::initializer_list<Case> cases) {
  for (const Case& row : cases) EXPECT_EQ(lowered(path, row.code), lowered(expectedPath, row.expected)) << row.code;
}

}  // namespace stallcheck::js
