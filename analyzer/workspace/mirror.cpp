#include "workspace/mirror.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "source/files.h"
#include "support/error.h"

namespace stallcheck::workspace {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void failToWrite(const std::string& path) {
  throw UserError(fmt::format("cannot write {}: {}", path, source::describe({errno, std::generic_category()})));
}

bool staysInside(const fs::path& name) { return name.is_relative() && std::count(name.begin(), name.end(), "..") == 0; }

}  // namespace

Mirror::Mirror(fs::path original)
    : original_(std::move(original)), cleanup_([this] {
        changing_.lock();
        remove();
      }) {
  const std::scoped_lock lock(changing_);
  std::string name = fs::canonical(fs::temp_directory_path()) / "stallcheck-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) failToWrite(name);
  root_ = name;
}

Mirror::~Mirror() {
  const std::scoped_lock lock(changing_);
  remove();
}

void Mirror::remove() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Mirror::write(const std::string& name, std::string_view bytes) {
  if (!staysInside(name)) return;
  const std::scoped_lock lock(changing_);
  for (std::string_view folder = folderOf(name); !folder.empty(); folder = folderOf(folder)) folders_.emplace(folder);
  fs::create_directories(root_ / folderOf(name));
  if (!(std::ofstream(root_ / name, std::ios::binary) << bytes).flush()) failToWrite(root_ / name);
}

fs::path Mirror::writeDatabase(const fs::path& database) {
  const std::string& from = original_.native();
  std::ifstream lines(database, std::ios::binary);
  std::string text;
  for (std::string line; std::getline(lines, line); text += '\n') {
    std::string_view rest = line;
    for (size_t found = rest.find(from); found != std::string_view::npos; found = rest.find(from)) {
      text += rest.substr(0, found);
      rest.remove_prefix(found + from.size());
      const bool isWholeName = rest.find_first_of("/\"\\ ") == 0;  // and not the start of "server-build"
      text += isWholeName ? root_.native() : from;
    }
    text += rest;
  }
  const fs::path inside =
      (fs::weakly_canonical(database.parent_path()) / database.filename()).lexically_relative(original_);
  const fs::path name = staysInside(inside) ? inside : database.filename();
  write(name, text);
  return root_ / name;
}

void Mirror::linkTheRest() {
  const std::scoped_lock lock(changing_);
  for (const std::string& folder : folders_) {
    std::error_code ignored;  // a folder that is gone, and names that are taken
    for (const fs::directory_entry& child : fs::directory_iterator(original_ / folder, ignored)) {
      fs::create_symlink(child.path(), root_ / folder / child.path().filename(), ignored);
    }
  }
}

}  // namespace stallcheck::workspace
