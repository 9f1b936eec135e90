// Which files each file loads.
#pragma once

#include <span>

#include "link/program.h"

namespace stallcheck::link {

class Imports {
 public:
  Imports(const Program& program, const ir::ImportResolver& resolve);

  // The file that an Import names or, when its specifier is computed, those that fit the constant parts.
  [[nodiscard]] std::span<const FileId> targets(NodeId import) const;
  // These two leave out imports of types.
  [[nodiscard]] std::span<const FileId> loadedBy(FileId file) const { return loaded_[file]; }
  [[nodiscard]] std::span<const FileId> loaders(FileId file) const { return loaders_[file]; }
  // Whether the file has an Import whose specifier fits no file, as a loader of plug-ins does.
  [[nodiscard]] bool loadsByUnknownName(FileId file) const { return loadsByUnknownName_[file]; }

 private:
  std::span<const NodeId> nodes_;
  Index<FileId> targets_;  // by position in nodes_
  Index<FileId> loaded_;
  Index<FileId> loaders_;
  std::vector<bool> loadsByUnknownName_;
};

}  // namespace stallcheck::link
