// The files of a cache folder. Only files with our own endings are ever removed.
#pragma once

#include <filesystem>
#include <vector>

namespace stallcheck::cache {

// A hash of the program's sources, written by BuildId.cmake.
const char* buildId();

// Those of this build, oldest first.
std::vector<std::filesystem::path> listPacks(const std::filesystem::path& folder);

// Makes the folder if need be, and gives a name that no other run will choose.
std::filesystem::path newDraftPath(const std::filesystem::path& folder);
std::filesystem::path newPackPath(const std::filesystem::path& folder);

// Removes the drafts of killed runs and the old packs of other builds.
void sweep(const std::filesystem::path& folder);

// Removes the oldest packs of the cache folders beside this one, and of other builds, until they fit their bound.
void boundNeighbours(const std::filesystem::path& folder);

}  // namespace stallcheck::cache
