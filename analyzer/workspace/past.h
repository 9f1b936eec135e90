// The project as a commit holds it, read from git's objects. The work tree and the index are left alone.
#pragma once

#include <filesystem>
#include <string>

#include "workspace/inventory.h"

namespace stallcheck::workspace {

// The id of the commit that `reference` names. Throws UserError.
std::string resolveCommit(const std::filesystem::path& root, const std::string& reference);

class Past {
 public:
  // It has the languages of `today`, and today's submodules and other unversioned parts. Throws UserError.
  Past(const std::filesystem::path& root, const std::string& commitId, const Inventory& inventory, const Tree& today);

  [[nodiscard]] const Tree& tree() const { return tree_; }

 private:
  Tree tree_;
};

}  // namespace stallcheck::workspace
