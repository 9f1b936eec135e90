#include "source/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>

#include "source/text.h"
#include "support/error.h"

namespace stallcheck::source {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kReadAndWriteForAll = 0666;

std::error_code lastError() { return {errno, std::generic_category()}; }

// A parent such as Node may hand us a non-blocking pipe.
bool shouldRetry(int descriptor, short event) {
  pollfd waiting{.fd = descriptor, .events = event};
  return errno == EINTR || (errno == EAGAIN && (poll(&waiting, 1, -1) >= 0 || errno == EINTR));
}

Contents readToEnd(int descriptor, size_t expectedBytes) {
  std::string bytes(expectedBytes + 1, '\0');
  size_t filled = 0;
  while (filled <= kMaxFileBytes) {
    if (filled == bytes.size()) bytes.resize(filled * 2);
    const ssize_t count = read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (count == 0) {
      bytes.resize(filled);
      return {.bytes = std::move(bytes)};
    }
    if (count > 0) {
      filled += count;
    } else if (!shouldRetry(descriptor, POLLIN)) {
      return {.failure = describe(lastError())};
    }
  }
  return {.failure = std::string(kTooLarge)};
}

std::error_code replace(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);  // a link stays a link
  if (error) return error;
  const fs::path draft = target.parent_path() / fmt::format(".stallcheck-{}.tmp", getpid());
  unlink(draft.c_str());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kReadAndWriteForAll));
  if (!file) return lastError();
  if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(file.number(), old.st_mode);
  error = writeAll(file.number(), bytes);
  if (!error && (fsync(file.number()) != 0 || rename(draft.c_str(), target.c_str()) != 0)) error = lastError();
  if (error) unlink(draft.c_str());
  return error;
}

// Devices and pipes cannot be replaced, and /dev/stdout must not be.
bool isStream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path.parent_path() == "/dev" || path.parent_path() == "/dev/fd";
}

std::error_code append(const fs::path& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  return file ? writeAll(file.number(), bytes) : lastError();
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Contents readFile(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.number(), &status) != 0) return {.failure = describe(lastError())};
  if (std::cmp_greater(status.st_size, kMaxFileBytes)) return {.failure = std::string(kTooLarge)};
  return readToEnd(file.number(), status.st_size);
}

Contents readStandardInput() { return readToEnd(STDIN_FILENO, 0); }

std::string readSettings(const fs::path& path) {
  Contents contents = readFile(path);
  if (contents.bytes.find('\0') != std::string::npos) contents.failure = "it is UTF-16 or binary; save it as UTF-8";
  if (!contents.failure.empty()) throw UserError(fmt::format("cannot read {}: {}", path.string(), contents.failure));
  return std::string(withoutByteOrderMark(contents.bytes));
}

std::string describe(std::error_code error) {
  std::string message = error.message();
  if (!message.empty()) message[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(message[0])));
  return message;
}

std::error_code writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (!shouldRetry(descriptor, POLLOUT)) {
      return lastError();
    }
  }
  return {};
}

void writeWhole(const fs::path& path, std::string_view bytes) {
  const std::error_code error = isStream(path) ? append(path, bytes) : replace(path, bytes);
  if (error) throw UserError(fmt::format("cannot write {}: {}", path.string(), describe(error)));
}

void requireFolderOf(const fs::path& path) {
  std::error_code ignored;
  if (path.has_parent_path() && !fs::is_directory(path.parent_path(), ignored)) {
    throw UserError(fmt::format("cannot write {}: its folder does not exist", path.string()));
  }
}

bool isWithin(std::string_view name, std::string_view folder) {
  return folder.empty() || (name.starts_with(folder) && (name.size() == folder.size() || name[folder.size()] == '/'));
}

}  // namespace stallcheck::source
