// What each file is for: by what loads it first, and by its name second. It is decided before linking, so that tests,
// browser code and scripts put nothing into a server's slots.
#pragma once

#include <vector>

#include "link/imports.h"
#include "models/library.h"

namespace stallcheck::link {

// Browser code may also be rendered on the server. Bundled code is loaded by browser code alone.
enum class Role : uint8_t { Server, Test, Browser, Bundled, Script, Worker };

// What a path suggests. An `InTests` or `InScripts` file is server code when a server loads it.
enum class FileName : uint8_t { Plain, InScripts, OneOff, InTests, Test };
FileName judgeFileName(std::string_view path);

std::string_view stemOf(std::string_view path);

// Whether the file's package has the dependencies that the convention asks for.
bool appliesToPackage(const models::Convention& convention, const ir::Unit& unit);
// Whether the convention covers this file in such a package, whatever it exports.
bool appliesToFile(const models::Convention& convention, const ir::Unit& unit);

class FileRoles {
 public:
  FileRoles() = default;
  // `entryFiles` may be empty.
  FileRoles(const Program& program, const Imports& imports, const models::Library& library,
            const std::vector<bool>& entryFiles);

  // By file. None is a Worker, which only linking shows.
  [[nodiscard]] const std::vector<Role>& roles() const { return roles_; }
  // By file: no server loads it.
  [[nodiscard]] const std::vector<bool>& apart() const { return apart_; }
  [[nodiscard]] bool isRoot(FileId file) const { return isRoot_[file]; }
  // The processes that can load a file, in rising order. Each package is one, and so is each script.
  [[nodiscard]] const std::vector<uint32_t>& processes(FileId file) const { return processes_[file]; }
  [[nodiscard]] bool shareProcess(FileId left, FileId right) const;

 private:
  void findProcesses(const Program& program, const Imports& imports);

  std::vector<Role> roles_;
  std::vector<bool> apart_;
  std::vector<bool> isRoot_;
  std::vector<std::vector<uint32_t>> processes_;
};

}  // namespace stallcheck::link
