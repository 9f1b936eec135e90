#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::workspace {

enum class Languages { All, Scripts, Cxx };

// What the command line says; stallcheck.toml fills in the rest. Relative paths start at the current folder, and an
// empty one means "not given".
struct Options {
  std::vector<std::filesystem::path> paths;  // PATH; none means the root if that is given, else the current folder
  bool pathsMayBeUnsaved = false;            // a PATH that does not exist is a file that will get an overlay
  Languages languages = Languages::All;      // narrows those of PATH
  std::filesystem::path root;
  std::filesystem::path configFile;
  std::optional<double> budgetMs;
  std::vector<std::string> rules;
  std::vector<std::string> skippedRules;
  std::vector<std::string> entryGlobs;
  std::vector<std::string> excludeGlobs;
  bool forceExclude = false;
  std::filesystem::path baselineFile;
  bool useBaseline = true;
  std::string since;
  bool listsCosts = false;            // needed for Workspace::costs()
  bool keepsSyntax = false;           // for Workspace::syntaxOf()
  std::filesystem::path buildFolder;  // -p
  unsigned jobs = 0;                  // 0 for one on each core
  bool useCache = true;
  std::filesystem::path cacheDirectory;
  // One command, and no editor: a script that the cache knows is read only if its text is needed, and the cache is
  // written by Workspace::flushCache() alone.
  bool isShortRun = false;
  // Called as each stage ends.
  std::function<void(std::string_view stage)> onStageEnd;
  // Called from any thread as files are read.
  std::function<void(size_t done, size_t total)> onProgress;
};

}  // namespace stallcheck::workspace
