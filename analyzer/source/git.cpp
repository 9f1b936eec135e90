#include "source/git.h"

#include "process/process.h"
#include "source/files.h"

namespace stallcheck::source {

namespace fs = std::filesystem;

std::optional<fs::path> nearestWith(fs::path folder, const std::string& marker) {
  for (std::error_code ignored; !fs::exists(folder / marker, ignored); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return std::nullopt;
  }
  return folder;
}

std::optional<fs::path> gitTopLevel(const fs::path& folder) { return nearestWith(folder, ".git"); }

bool isWorkTreeInsideItsRepository(const fs::path& folder) {
  if (readFile(folder / ".git").bytes.find("/worktrees/") == std::string::npos) return false;
  // A bare repository with its work trees around it gives another answer, and they are all that there is to check.
  const std::vector<std::string> question{"rev-parse", "--is-inside-work-tree", "--path-format=absolute",
                                          "--git-common-dir"};
  const GitAnswer inner = askGit(folder, question);
  return inner.failure.empty() && inner.output == askGit(folder.parent_path(), question).output;
}

GitAnswer askGit(const fs::path& folder, std::vector<std::string> arguments, std::string input) {
  // A repository's settings can name a file monitor, and we run nothing of the project's.
  arguments.insert(arguments.begin(), {"git", "-c", "core.fsmonitor="});
  process::Command command{.arguments = std::move(arguments), .directory = folder, .input = std::move(input)};
  // Those of `git rev-parse --local-env-vars` that choose a repository.
  for (const char* name : {"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR",
                           "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
                           "GIT_PREFIX", "GIT_SHALLOW_FILE", "GIT_WORK_TREE"}) {
    command.environment[name] = std::nullopt;
  }
  process::Result result = process::run(command);
  if (result.succeeded()) return {.output = std::move(result.out)};
  const std::string complaint = result.err.substr(0, result.err.find('\n'));
  return {.failure = "git " + (complaint.empty() ? result.describe() : "said: " + complaint)};
}

}  // namespace stallcheck::source
