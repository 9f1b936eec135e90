#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "cli/manual.h"
#include "cli/parse.h"
#include "cli/session.h"
#include "support/error.h"
#include "support/heap.h"

namespace stallcheck::cli {
namespace {

// A bare word that names nothing is more likely a slip in a command than in a path.
void rejectMistypedCommand(const std::string& word) {
  std::error_code ignored;
  if (word.empty() || !std::ranges::all_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; })) return;
  if (std::filesystem::exists(word, ignored)) return;
  std::vector<std::string> names;
  for (const Command& command : commands()) names.emplace_back(command.name);
  throw UserError("no such file or directory, and " + config::describeUnknown("command", word, names));
}

int run(std::vector<std::string> words) {
  const std::string first = words.empty() ? "" : words[0];
  if (first == "--version" || first == "--help" || first == "-h") {
    print(first == "--version" ? renderVersion() : renderOverview());
    return 0;
  }
  auto command = std::ranges::find(commands(), first, &Command::name);
  if (command == commands().end()) {
    rejectMistypedCommand(first);
    command = commands().begin();
  } else if (std::error_code ignored; command->yieldsToPath && std::filesystem::exists(first, ignored)) {
    tell(
        fmt::format("hint: `{0}` exists here, so it is checked as a PATH; write `./{0}` to say so, or run the command "
                    "`{0}` from another folder with `--root`\n",
                    first));
    command = commands().begin();
  } else {
    words.erase(words.begin());
  }
  const Arguments arguments = parse(*command, std::move(words));
  if (arguments.help) {
    print(renderHelp(*command));
    return 0;
  }
  Session session(arguments);
  const int status = command->run(arguments, session);
  session.close();
  // Leaving from here spares a short run the time to take its analysis apart.
  std::exit(status);
}

int fail(std::string_view message) {
  tell(fmt::format("stallcheck: {}\n", report::printable(message)));
  return 2;
}

}  // namespace
}  // namespace stallcheck::cli

int main(int count, char** words) {
  // A failed write then gives an error, and so an exit status of our choosing.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  stallcheck::growHeapsInLargeSteps();
  try {
    return stallcheck::cli::run({words + std::min(count, 1), words + count});
  } catch (const stallcheck::UserError& error) {
    return stallcheck::cli::fail(error.what());
  } catch (const std::bad_alloc&) {
    return stallcheck::cli::fail("out of memory; `--exclude` can leave out generated code");
  } catch (const std::exception& error) {
    return stallcheck::cli::fail(fmt::format("the analysis could not run: {}", error.what()));
  }
}
