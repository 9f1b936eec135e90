#include "cache/pack.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdio>

namespace stallcheck::cache {
namespace {

constexpr uint64_t kMark = 0x314b434150435453;  // "STCPACK1", and not so in the other byte order
constexpr uint64_t kMaxValueBytes = uint64_t{1} << 30U;
constexpr uint64_t kMaxSlots = uint64_t{1} << 24U;

struct Footer {
  uint64_t slots = 0;
  uint64_t mark = 0;
};

uint64_t checksumOf(Key key, std::string_view value) {
  return XXH3_64bits_withSeed(value.data(), value.size(), key.high) ^ key.low;
}

}  // namespace

std::shared_ptr<Pack> Pack::open(const std::filesystem::path& path) {
  source::Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.number(), &status) != 0 || std::cmp_less(status.st_size, sizeof(Footer))) return nullptr;
  auto pack = std::make_shared<Pack>(path, std::move(file));
  pack->bytes_ = status.st_size;

  Footer footer;
  uint64_t end = pack->bytes_ - sizeof footer;
  if (!pack->readAt(&footer, sizeof footer, end) || footer.mark != kMark) return nullptr;
  if (footer.slots > std::min(end / sizeof(Slot), kMaxSlots)) return nullptr;
  end -= footer.slots * sizeof(Slot);
  pack->slots_.resize(footer.slots);
  if (!pack->readAt(pack->slots_.data(), footer.slots * sizeof(Slot), end)) return nullptr;
  std::erase_if(pack->slots_, [&](const Slot& slot) {
    return slot.offset > end || slot.size > std::min(end - slot.offset, kMaxValueBytes);
  });
  return pack;
}

std::shared_ptr<Pack> Pack::draft(const std::filesystem::path& path) {
  constexpr mode_t kReadAndWriteForAll = 0666;
  source::Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, kReadAndWriteForAll));
  return file ? std::make_shared<Pack>(path, std::move(file)) : nullptr;
}

std::optional<std::string> Pack::read(const Slot& slot) const {
  std::string value(slot.size, '\0');
  if (!readAt(value.data(), slot.size, slot.offset) || checksumOf(slot.key, value) != slot.checksum) return {};
  return value;
}

std::optional<Slot> Pack::append(Key key, std::string_view value) {
  const Slot slot{.key = key, .offset = bytes_, .size = value.size(), .checksum = checksumOf(key, value)};
  if (!writeAtEnd(value.data(), value.size())) return std::nullopt;
  return slots_.emplace_back(slot);
}

bool Pack::publish(const std::filesystem::path& path) {
  const Footer footer{.slots = slots_.size(), .mark = kMark};
  // No sync: what a power cut loses fails its checksum.
  if (!writeAtEnd(slots_.data(), slots_.size() * sizeof(Slot)) || !writeAtEnd(&footer, sizeof footer) ||
      ftruncate(file_.number(), static_cast<off_t>(bytes_)) != 0 || std::rename(path_.c_str(), path.c_str()) != 0) {
    remove();
    return false;
  }
  path_ = path;
  return true;
}

void Pack::remove() const { unlink(path_.c_str()); }

bool Pack::readAt(void* data, uint64_t size, uint64_t offset) const {
  return size == 0 || std::cmp_equal(pread(file_.number(), data, size, static_cast<off_t>(offset)), size);
}

bool Pack::writeAtEnd(const void* data, uint64_t size) {
  if (size > 0 && std::cmp_not_equal(pwrite(file_.number(), data, size, static_cast<off_t>(bytes_)), size))
    return false;
  bytes_ += size;
  return true;
}

}  // namespace stallcheck::cache
