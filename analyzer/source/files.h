#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace stallcheck::source {

inline constexpr size_t kMaxFileBytes = size_t{32} << 20U;
inline constexpr std::string_view kTooLarge = "it is larger than the limit of 32 MB";

// An open file, or a failure to open one.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

struct Contents {
  std::string bytes;
  std::string failure;  // why there are no bytes, such as "permission denied"; empty on success
};

Contents readFile(const std::filesystem::path& path);
Contents readStandardInput();

// A configuration, model or baseline, without its byte order mark. Throws UserError.
std::string readSettings(const std::filesystem::path& path);

// In lower case, to end a sentence.
std::string describe(std::error_code error);

std::error_code writeAll(int descriptor, std::string_view bytes);

// Afterwards `path` holds either all of `bytes` or what it held before. Throws UserError.
void writeWhole(const std::filesystem::path& path, std::string_view bytes);

// For an output that is written after a long run: throws UserError now if its folder is missing.
void requireFolderOf(const std::filesystem::path& path);

// Whether the file or folder `name` is `folder` or lies in it. Both start at the root, whose own name is empty.
bool isWithin(std::string_view name, std::string_view folder);

}  // namespace stallcheck::source
