#include "source/stamp.h"

#include <fmt/compile.h>
#include <sys/stat.h>

#include <chrono>

namespace stallcheck::source {

std::optional<Stamp> stampOf(const std::string& path) {
  using namespace std::chrono_literals;
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
#ifdef __APPLE__
  const timespec written = status.st_mtimespec;
  const timespec changed = status.st_ctimespec;
#else
  const timespec written = status.st_mtim;
  const timespec changed = status.st_ctim;
#endif
  const auto sinceEpoch = [](timespec time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  // A file system that keeps whole seconds may count in twos.
  const std::chrono::milliseconds tick = changed.tv_nsec == 0 ? 3s : 100ms;
  return Stamp{fmt::format(FMT_COMPILE("{} {} {}.{} {}.{}"), status.st_ino, status.st_size, written.tv_sec,
                           written.tv_nsec, changed.tv_sec, changed.tv_nsec),
               static_cast<size_t>(status.st_size), now - tick > sinceEpoch(changed)};
}

}  // namespace stallcheck::source
