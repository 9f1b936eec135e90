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
inline ir::Module moduleOf(std::string_view path, std::string_view text) {
  ir::Module module;
  onLargeStack([&] { module = lower(path, text); });
  EXPECT_EQ(breachOfContract(module, text.size()), "") << text.substr(0, 2000);
  return module;
}

// The top-level statements on one line.
inline std::string statementsOf(const ir::Module& module) {
  std::string all;
  for (uint32_t node = 2; node < module.nodes.size(); node = module.nodes[node].after) {
    all.append(all.empty() ? "" : " ").append(ir::print(module, node, {.indent = false}));
  }
  return all;
}

inline std::string lowered(std::string_view path, std::string_view text) {
  const ir::Module module = moduleOf(path, text);
  EXPECT_TRUE(module.problems.empty()) << path << ": " << text;
  return statementsOf(module);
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
