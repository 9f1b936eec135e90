#include "process/process.h"

#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>

#include "support/parallel.h"

namespace stallcheck::process {
namespace {

using namespace std::chrono_literals;

Command shell(const std::string& script) { return {.arguments = {"sh", "-c", script}}; }

TEST(Process, CapturesBothStreamsAndTheStatus) {
  const Result result = run(shell("printf out >/dev/stdout; printf err >&2; exit 3"));
  EXPECT_EQ(result.out, "out");
  EXPECT_EQ(result.err, "err");
  EXPECT_FALSE(result.succeeded());
  EXPECT_EQ(result.describe(), "exited with status 3");
}

TEST(Process, ASignalForUsEndsTheWholeGroupInstead) {
  Command command = shell("sleep 600 & kill -TERM $PPID; wait");
  command.ownGroup = true;
  const Result result = run(command);  // It returns only once `sleep`, which holds the pipes, has ended too.
  EXPECT_EQ(result.interruption, SIGTERM);
  EXPECT_EQ(result.ending, Ending::Signalled);
}

TEST(Process, ArgumentsStayText) {
  EXPECT_EQ(run({.arguments = {"printf", "%s", "$HOME; `id` *"}}).out, "$HOME; `id` *");
}

TEST(Process, ChangesFolderAndEnvironment) {
  setenv("KEPT", "kept", 1);
  setenv("REMOVED", "removed", 1);
  setenv("CHANGED", "old", 1);
  Command command = shell("echo $(pwd) $KEPT ${REMOVED-gone} $CHANGED");
  command.directory = "/";
  command.environment = {{"REMOVED", std::nullopt}, {"CHANGED", "new"}};
  EXPECT_EQ(run(command).out, "/ kept gone new\n");
}

TEST(Process, PassesMoreThanAPipeHolds) {
  const std::string text(3'000'000, 'x');
  EXPECT_TRUE(run({.arguments = {"cat"}, .input = text}).out == text);
  EXPECT_TRUE(run({.arguments = {"true"}, .input = text}).succeeded());
  EXPECT_TRUE(run({.arguments = {"cat"}}).succeeded());
}

TEST(Process, TellsASignalFromADeadline) {
  const Result signalled = run(shell("kill -TERM $$"));
  EXPECT_EQ(signalled.ending, Ending::Signalled);
  EXPECT_EQ(signalled.signal, SIGTERM);
  EXPECT_EQ(run({.arguments = {"sleep", "600"}, .deadline = 20ms}).ending, Ending::TimedOut);
  EXPECT_TRUE(run({.arguments = {"true"}, .deadline = 600s}).succeeded());
}

TEST(Process, SaysWhyItCouldNotStart) {
  EXPECT_EQ(run({.arguments = {"./no-such-program"}}).describe(), "could not start: no such file or directory");
  EXPECT_EQ(run({.arguments = {"true"}, .directory = "no-such-folder"}).ending, Ending::NotStarted);
  EXPECT_EQ(run({}).ending, Ending::NotStarted);
}

TEST(Process, AForegroundChildGetsOurSignals) {
  Command command = shell("kill -TERM $PPID; exec sleep 600");
  command.foreground = true;
  EXPECT_EQ(run(command).signal, SIGTERM);
}

TEST(Process, RunsFromSeveralThreads) {
  std::vector<std::string> echoed(40);
  parallelFor(echoed.size(), 8,
              [&](size_t i) { echoed[i] = run({.arguments = {"cat"}, .input = std::to_string(i)}).out; });
  for (size_t i = 0; i < echoed.size(); ++i) EXPECT_EQ(echoed[i], std::to_string(i));
}

TEST(Process, FindsItself) { EXPECT_EQ(programPath().filename(), "process_test"); }

}  // namespace
}  // namespace stallcheck::process
