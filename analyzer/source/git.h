#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stallcheck::source {

// The nearest folder at or above `folder` that holds `marker`.
std::optional<std::filesystem::path> nearestWith(std::filesystem::path folder, const std::string& marker);

std::optional<std::filesystem::path> gitTopLevel(const std::filesystem::path& folder);

// Whether `folder` is a second checkout, made by `git worktree add`, of the one that it lies in.
bool isWorkTreeInsideItsRepository(const std::filesystem::path& folder);

struct GitAnswer {
  std::string output;
  std::string failure;  // empty on success
};

// Runs git on the repository around `folder`, even inside a hook of another one.
GitAnswer askGit(const std::filesystem::path& folder, std::vector<std::string> arguments, std::string input = {});

}  // namespace stallcheck::source
