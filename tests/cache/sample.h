#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>

#include "ir/builder.h"

namespace stallcheck::cache {

// It uses every table of a module.
inline ir::Module sampleModule() {
  ir::Builder builder;
  const uint32_t name = builder.intern("count");
  const uint32_t function = builder.addFunction(ir::kNone, 0);
  const auto variable = builder.add(ir::Kind::Variable, {0, 5}, builder.addVariable(name, function));
  const auto member = builder.add(ir::Kind::Member, {0, 9}, builder.intern("max"), {variable});
  const auto number = builder.add(ir::Kind::Number, {12, 15}, builder.addNumber(1.5));
  const auto assign = builder.add(ir::Kind::Assign, {0, 15}, ir::kNone, {member, number});
  const auto block = builder.add(ir::Kind::Block, {0, 15}, ir::kNone, {assign});
  const auto root = builder.add(ir::Kind::Function, {0, 15}, function, {block});
  builder.module().flags = ir::kShebang;
  builder.module().comments.push_back({{16, 30}, "stallcheck-ignore"});
  builder.module().problems.push_back({7, "syntax error"});
  return std::move(builder).finish(root);
}

struct ScratchFolder {
  ScratchFolder() { std::filesystem::create_directories(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  std::filesystem::path path = std::filesystem::temp_directory_path() / ("cache-test-" + std::to_string(getpid()));
};

}  // namespace stallcheck::cache
