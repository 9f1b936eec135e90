#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

// The seam to the operating system for starting programs and for finding our own.
namespace stallcheck::process {

enum class Output { Capture, Inherit };

struct Command {
  std::vector<std::string> arguments;  // The first is the program, looked up on PATH. No shell reads them.
  std::filesystem::path directory;     // Empty: the current folder.
  std::map<std::string, std::optional<std::string>> environment;  // Changes to ours; nullopt removes a variable.
  std::string input;                                              // All of the child's standard input.
  Output out = Output::Capture;
  Output err = Output::Capture;
  std::optional<std::chrono::milliseconds> deadline;  // Then the child is killed, but not children of its own.
  // The child stands in for this program: it reads our standard input instead of `input`, and while it runs, SIGINT,
  // SIGTERM, SIGHUP, SIGQUIT, SIGUSR1 and SIGUSR2 go to it and do not end us.
  bool foreground = false;
  // The child leads a process group of its own. While it runs, SIGINT, SIGTERM, SIGHUP and SIGQUIT go to that whole
  // group and do not end us; the caller reads `Result::interruption`, and can clean up.
  bool ownGroup = false;
  // With `foreground`: when set, this passes a signal on in our place.
  std::function<void(int child, int signal)> passOn;
};

enum class Ending { Exited, Signalled, TimedOut, NotStarted };

struct Result {
  Ending ending = Ending::NotStarted;
  int status = 0;  // When Exited.
  int signal = 0;  // When Signalled.
  std::string out;
  std::string err;
  std::string startError;  // When NotStarted, such as "no such file or directory".
  int interruption = 0;    // The last signal that was meant for us and went to the child.

  bool succeeded() const { return ending == Ending::Exited && status == 0; }

  // Completes a sentence that starts with the program's name: "exited with status 3", "could not start: ...".
  std::string describe() const;
};

// Waits for the child and for the end of its captured output. Several threads may call it at once.
Result run(const Command& command);

// The running program, with symbolic links resolved.
std::filesystem::path programPath();

}  // namespace stallcheck::process
