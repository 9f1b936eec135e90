#include "process/process.h"

#include <fmt/core.h>
#include <unistd.h>
#include <uv.h>

#include <array>
#include <climits>
#include <csignal>
#include <sstream>
#include <stdexcept>

namespace stallcheck::process {
namespace {

// The first four ask us to end. The others mean something only to a child that stands in for us.
constexpr std::array kForwardedSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
constexpr size_t kEndingSignalCount = 4;

struct UvError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void require(int status) {
  if (status < 0) throw UvError(uv_strerror(status));
}

template <class Handle>
void closeHandle(Handle* typed) {
  auto* handle = reinterpret_cast<uv_handle_t*>(typed);
  if (!uv_is_closing(handle)) uv_close(handle, nullptr);
}

// An empty or relative entry would find programs in the child's folder, which may be the project that is being read.
std::string withoutRelativeFolders(const std::string& searchPath) {
  std::string kept;
  std::istringstream entries(searchPath);
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (entry.starts_with('/')) kept.append(kept.empty() ? "" : ":").append(entry);
  }
  return kept.empty() ? "/dev/null" : kept;
}

std::vector<std::string> environmentOf(const Command& command) {
  uv_env_item_t* items = nullptr;
  int count = 0;
  require(uv_os_environ(&items, &count));
  std::vector<std::string> entries;
  for (int i = 0; i < count; ++i) {
    const std::string name = items[i].name;
    if (command.environment.contains(name)) continue;
    const bool isOurSearch = name == "PATH" && !command.foreground;
    entries.push_back(name + "=" + (isOurSearch ? withoutRelativeFolders(items[i].value) : items[i].value));
  }
  uv_os_free_environ(items, count);
  for (const auto& [name, value] : command.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// One child with an event loop of its own, so that threads share nothing.
class Child {
 public:
  explicit Child(const Command& command) : command_(command) {
    require(uv_loop_init(&loop_));
    loop_.data = this;
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    uv_walk(&loop_, [](uv_handle_t* handle, void*) { closeHandle(handle); }, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
    for (size_t stream = 0; stream < childEnds_.size(); ++stream) closeChildEnd(stream);
  }

  Result run() {
    if (command_.foreground || command_.ownGroup) forwardSignals();
    spawn();
    if (!command_.foreground) writeInput();
    if (command_.out == Output::Capture) capture(STDOUT_FILENO, result_.out);
    if (command_.err == Output::Capture) capture(STDERR_FILENO, result_.err);
    if (command_.deadline) startDeadline(*command_.deadline);
    uv_run(&loop_, UV_RUN_DEFAULT);
    return std::move(result_);
  }

 private:
  template <class Handle>
  static Child& of(const Handle* handle) {
    return *static_cast<Child*>(handle->loop->data);
  }

  // Real pipes, not libuv's socket pairs, on which a child cannot open /dev/stdout.
  int openPipe(int stream) {
    std::array<uv_file, 2> ends{};
    require(uv_pipe(ends.data(), 0, 0));
    const bool childReads = stream == STDIN_FILENO;
    childEnds_[stream] = ends[childReads ? 0 : 1];
    uv_pipe_init(&loop_, &pipes_[stream], 0);
    require(uv_pipe_open(&pipes_[stream], ends[childReads ? 1 : 0]));
    return childEnds_[stream];
  }

  void closeChildEnd(size_t stream) {
    if (childEnds_[stream] >= 0) close(childEnds_[stream]);
    childEnds_[stream] = -1;
  }

  void spawn() {
    if (command_.arguments.empty()) throw UvError("no program was named");
    const std::array piped = {!command_.foreground, command_.out == Output::Capture, command_.err == Output::Capture};
    std::array<uv_stdio_container_t, 3> streams{};
    for (int stream = 0; stream < 3; ++stream) {
      streams[stream].flags = UV_INHERIT_FD;
      streams[stream].data.fd = piped[stream] ? openPipe(stream) : stream;
    }
    std::vector<std::string> arguments = command_.arguments;
    std::vector<std::string> environment = environmentOf(command_);
    std::vector<char*> argv = pointersTo(arguments);
    std::vector<char*> envp = pointersTo(environment);

    uv_process_options_t options{};
    options.file = argv.front();
    options.args = argv.data();
    options.env = envp.data();
    options.cwd = command_.directory.empty() ? nullptr : command_.directory.c_str();
    if (command_.ownGroup) options.flags = UV_PROCESS_DETACHED;
    options.stdio_count = streams.size();
    options.stdio = streams.data();
    options.exit_cb = [](uv_process_t* handle, int64_t status, int signal) { of(handle).ended(status, signal); };
    require(uv_spawn(&loop_, &process_, &options));
    running_ = true;
    // The reading end of the input stays open here, so a child that stops reading cannot raise SIGPIPE in us.
    closeChildEnd(STDOUT_FILENO);
    closeChildEnd(STDERR_FILENO);
  }

  void writeInput() {
    const uv_buf_t text{.base = const_cast<char*>(command_.input.data()), .len = command_.input.size()};
    auto* pipe = reinterpret_cast<uv_stream_t*>(&pipes_[STDIN_FILENO]);
    const auto written = [](uv_write_t* request, int) { closeHandle(request->handle); };
    if (text.len == 0 || uv_write(&write_, pipe, &text, 1, written) < 0) closeHandle(pipe);
  }

  void capture(int stream, std::string& text) {
    pipes_[stream].data = &text;
    uv_read_start(
        reinterpret_cast<uv_stream_t*>(&pipes_[stream]),
        [](uv_handle_t* pipe, size_t, uv_buf_t* space) {
          std::vector<char>& buffer = of(pipe).buffer_;
          *space = {.base = buffer.data(), .len = buffer.size()};
        },
        [](uv_stream_t* pipe, ssize_t count, const uv_buf_t* space) {
          if (count < 0) return closeHandle(pipe);
          static_cast<std::string*>(pipe->data)->append(space->base, count);
        });
  }

  void startDeadline(std::chrono::milliseconds deadline) {
    uv_timer_init(&loop_, &timer_);
    uv_update_time(&loop_);
    uv_timer_start(&timer_, [](uv_timer_t* timer) { of(timer).deadlinePassed(); }, deadline.count(), 0);
    uv_unref(reinterpret_cast<uv_handle_t*>(&timer_));
  }

  // Reading stops too: a grandchild may hold the pipes open for ever.
  void deadlinePassed() {
    if (running_) {
      timedOut_ = true;
      uv_process_kill(&process_, SIGKILL);
    }
    if (command_.out == Output::Capture) closeHandle(&pipes_[STDOUT_FILENO]);
    if (command_.err == Output::Capture) closeHandle(&pipes_[STDERR_FILENO]);
  }

  void forwardSignals() {
    for (size_t i = 0; i < (command_.foreground ? kForwardedSignals.size() : kEndingSignalCount); ++i) {
      uv_signal_init(&loop_, &signals_[i]);
      const auto received = [](uv_signal_t* handle, int signal) { of(handle).forward(signal); };
      uv_signal_start(&signals_[i], received, kForwardedSignals[i]);
      uv_unref(reinterpret_cast<uv_handle_t*>(&signals_[i]));
    }
  }

  void forward(int signal) {
    result_.interruption = signal;
    if (command_.ownGroup) {
      if (running_) uv_kill(-uv_process_get_pid(&process_), signal);
      return;
    }
    // A terminal has sent Ctrl-C to the child already, and many programs take a second one as "stop at once".
    const bool fromTerminal = (signal == SIGINT || signal == SIGQUIT) && tcgetpgrp(STDIN_FILENO) == getpgrp();
    if (!running_ || fromTerminal) return;
    if (command_.passOn) return command_.passOn(uv_process_get_pid(&process_), signal);
    uv_process_kill(&process_, signal);
  }

  void ended(int64_t status, int signal) {
    running_ = false;
    if (signal == 0) {
      result_.ending = Ending::Exited;
      result_.status = static_cast<int>(status);
    } else {
      result_.ending = timedOut_ ? Ending::TimedOut : Ending::Signalled;
      result_.signal = signal;
    }
    closeHandle(&process_);
    if (!command_.foreground) closeHandle(&pipes_[STDIN_FILENO]);
  }

  const Command& command_;
  Result result_;
  bool running_ = false;
  bool timedOut_ = false;
  std::vector<char> buffer_ = std::vector<char>(size_t{64} * 1024);
  std::array<int, 3> childEnds_ = {-1, -1, -1};
  uv_loop_t loop_{};
  uv_process_t process_{};
  uv_timer_t timer_{};
  uv_write_t write_{};
  std::array<uv_pipe_t, 3> pipes_{};
  std::array<uv_signal_t, kForwardedSignals.size()> signals_{};
};

}  // namespace

std::string Result::describe() const {
  switch (ending) {
    case Ending::Exited:
      return fmt::format("exited with status {}", status);
    case Ending::Signalled:
      return fmt::format("was ended by signal {}", signal);
    case Ending::TimedOut:
      return "was stopped at its deadline";
    case Ending::NotStarted:
      break;
  }
  return "could not start: " + startError;
}

Result run(const Command& command) {
  try {
    return Child(command).run();
  } catch (const UvError& error) {
    return {.ending = Ending::NotStarted, .startError = error.what()};
  }
}

std::filesystem::path programPath() {
  std::array<char, PATH_MAX> path{};
  size_t size = path.size();
  if (const int status = uv_exepath(path.data(), &size); status < 0) {
    throw std::runtime_error(fmt::format("cannot find the running program: {}", uv_strerror(status)));
  }
  return path.data();
}

}  // namespace stallcheck::process
