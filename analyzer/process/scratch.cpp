#include "process/scratch.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "support/error.h"

namespace stallcheck::process {

namespace fs = std::filesystem;

Scratch::Scratch(std::span<const EmbeddedFile> files) {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error) throw UserError("there is no folder for temporary files; check TMPDIR");
  std::string name = fs::absolute(parent) / "stallcheck-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw UserError(fmt::format("cannot make a folder in {}: {}", parent.string(), std::strerror(errno)));
  }
  path_ = name;
  for (const EmbeddedFile& file : files) {
    if (!(std::ofstream(path_ / file.path) << file.text << std::flush)) {
      fs::remove_all(path_, error);
      throw UserError(fmt::format("cannot write in {}", parent.string()));
    }
  }
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace stallcheck::process
