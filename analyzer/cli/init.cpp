#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/commands.h"
#include "cli/session.h"
#include "report/text.h"
#include "report/wording.h"
#include "source/files.h"
#include "source/git.h"
#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> starterSettings();
}  // namespace stallcheck

namespace stallcheck::cli {
namespace {

namespace fs = std::filesystem;

// A link that leads nowhere is the user's too.
bool isTaken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

// The root as an argument, for commands that run at the top of the repository. It is safe in a shell and in YAML.
std::string pathArgument(const fs::path& root, const fs::path& top) {
  if (root == top) return "";
  const std::string path = root.lexically_relative(top).generic_string();
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._-").find(static_cast<char>(letter)) != std::string::npos;
  };
  return std::ranges::all_of(path, isPlain) && !path.starts_with('-') ? " " + path : " PATH_TO_THE_ROOT";
}

std::string hookAdvice(const fs::path& top, const std::string& check) {
  if (isTaken(top / ".pre-commit-config.yaml")) {
    return fmt::format(R"(To check each commit, add this under `repos` in .pre-commit-config.yaml:

  - repo: local
    hooks:
      - id: stallcheck
        name: stallcheck
        entry: {}
        language: system
        pass_filenames: false
)",
                       check);
  }
  return fmt::format(
      "To check each commit, add this line to {}:\n\n  {}\n",
      isTaken(top / ".husky") ? ".husky/pre-commit" : ".git/hooks/pre-commit, which must be an executable script",
      check);
}

std::string ciAdvice(const fs::path& top, const std::string& check, bool usesNpm) {
  if (isTaken(top / ".gitlab-ci.yml")) {
    return fmt::format(R"(To check each merge request, add this job to .gitlab-ci.yml:

  stallcheck:
    script:{}
      - {} --format gitlab --output gl-code-quality-report.json
    artifacts:
      when: always
      reports:
        codequality: gl-code-quality-report.json
)",
                       usesNpm ? "\n      - npm ci" : "", check);
  }
  if (isTaken(top / ".github")) {
    return fmt::format(
        "To check each pull request, add this step to a job in .github/workflows, once stallcheck is installed:\n\n"
        "  - run: {} --format github\n",
        check);
  }
  return fmt::format("In CI, run this; it gives status 1 for a new warning or error:\n\n  {}\n", check);
}

}  // namespace

int runInit(const Arguments& arguments, Session& session) {
  workspace::Workspace& workspace = session.open(arguments.operands);
  const report::Terminal terminal = session.terminal();
  const auto shown = [&](const fs::path& file) {
    const std::optional<std::string> name = workspace.nameOf(file.parent_path());
    return name ? terminal.file((*name / file.filename()).generic_string()) : report::printable(file.string());
  };

  // The analysis comes first, so that a run that fails leaves nothing behind.
  std::string baselineNews;
  std::string coverage;
  if (const fs::path& baseline = workspace.config().baseline; isTaken(baseline)) {
    baselineNews = fmt::format("Kept {}, which exists already.\n", shown(baseline));
  } else {
    workspace::BaselineUpdate update = workspace.writeBaseline(false);
    coverage = report::renderCoverage(session.finish(std::move(update.report)));
    baselineNews = fmt::format("Wrote {} with {}; `stallcheck --no-baseline` shows what it holds.\n", shown(baseline),
                               report::counted(update.written, "finding"));
  }
  const fs::path settings = workspace.root() / config::kFileName;
  const bool keepsSettings = isTaken(settings);
  if (!keepsSettings) source::writeWhole(settings, starterSettings()[0].text);

  const fs::path top = source::gitTopLevel(workspace.root()).value_or(workspace.root());
  const bool usesNpm = source::readFile(top / "package.json").bytes.find("\"stallcheck\":") != std::string::npos;
  const std::string check =
      fmt::format("{}stallcheck check{}", usesNpm ? "npx --no " : "", pathArgument(workspace.root(), top));
  session.deliver(fmt::format("{}{} {}{}.\n{}Commit both; `check` then reports only new findings.\n\n{}\n{}", coverage,
                              keepsSettings ? "Kept" : "Wrote", shown(settings),
                              keepsSettings ? ", which exists already" : "", baselineNews, hookAdvice(top, check),
                              ciAdvice(top, check, usesNpm)));
  return 0;
}

}  // namespace stallcheck::cli
