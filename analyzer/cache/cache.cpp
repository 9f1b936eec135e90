#include "cache/cache.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "cache/folder.h"
#include "cache/pack.h"

namespace stallcheck::cache {
namespace {

// Each run that stores anything adds a pack, and each run opens them all.
constexpr size_t kMaxPacks = 16;

struct Entry {
  std::shared_ptr<Pack> pack;
  Slot slot;
  bool used = false;
};

struct KeyHash {
  size_t operator()(Key key) const noexcept { return key.low; }
};

}  // namespace

Key keyOf(std::initializer_list<std::string_view> parts) {
  // Fingerprints in users' baselines are made from this, so it must give the same keys in every release.
  std::vector<XXH128_canonical_t> hashes(parts.size());
  auto next = hashes.begin();
  for (const std::string_view part : parts) XXH128_canonicalFromHash(&*next++, XXH3_128bits(part.data(), part.size()));
  const XXH128_hash_t hash = XXH3_128bits(hashes.data(), hashes.size() * sizeof(XXH128_canonical_t));
  return {.high = hash.high64, .low = hash.low64};
}

std::string toHex(Key key) { return fmt::format("{:016x}{:016x}", key.high, key.low); }

struct Cache::State {
  std::filesystem::path folder;
  uint64_t spareBytes = 0;
  std::mutex lock;
  std::unordered_map<Key, Entry, KeyHash> entries;
  std::vector<std::shared_ptr<Pack>> packs;
  std::vector<std::filesystem::path> damaged;
  std::shared_ptr<Pack> draft;
  bool readOnly = false;

  // Gives up the smaller packs when there are too many, and all of them when too much of them goes unused.
  std::vector<std::shared_ptr<Pack>> mergeIntoDraft() {
    uint64_t totalBytes = draft->bytes();
    uint64_t usedBytes = 0;
    for (const auto& pack : packs) totalBytes += pack->bytes();
    for (const auto& [key, entry] : entries) usedBytes += entry.used ? entry.slot.size + sizeof(Slot) : 0;
    const bool overfull = totalBytes > 2 * usedBytes + spareBytes;
    if (!overfull && packs.size() < kMaxPacks) return {};

    std::ranges::sort(packs, std::greater{}, &Pack::bytes);
    const auto firstMerged = packs.begin() + (overfull ? 0 : kMaxPacks / 4);
    std::vector<std::shared_ptr<Pack>> merged(firstMerged, packs.end());
    packs.erase(firstMerged, packs.end());
    for (auto next = entries.begin(); next != entries.end();) {
      Entry& entry = next->second;
      const bool stays = std::ranges::count(merged, entry.pack) == 0;
      next = stays || ((entry.used || !overfull) && copyToDraft(entry)) ? std::next(next) : entries.erase(next);
    }
    return merged;
  }

  bool copyToDraft(Entry& entry) const {
    const std::optional<std::string> value = entry.pack->read(entry.slot);
    const std::optional<Slot> slot = value ? draft->append(entry.slot.key, *value) : std::nullopt;
    if (slot) entry = {draft, *slot, entry.used};
    return slot.has_value();
  }
};

Cache::Cache(std::filesystem::path folder, uint64_t spareBytes) : state_(std::make_unique<State>()) {
  state_->folder = std::move(folder);
  state_->spareBytes = spareBytes;
  if (!enabled()) return;
  for (const std::filesystem::path& path : listPacks(state_->folder)) {
    const std::shared_ptr<Pack> pack = Pack::open(path);
    if (!pack) {
      state_->damaged.push_back(path);
      continue;
    }
    for (const Slot& slot : pack->slots()) state_->entries[slot.key] = {pack, slot};
    state_->packs.push_back(pack);
  }
}

Cache::~Cache() {
  if (state_->draft) state_->draft->remove();
}

bool Cache::enabled() const { return !state_->folder.empty(); }

std::optional<std::string> Cache::load(Key key) {
  std::unique_lock lock(state_->lock);
  const auto found = state_->entries.find(key);
  if (found == state_->entries.end()) return std::nullopt;
  found->second.used = true;
  const Entry entry = found->second;
  lock.unlock();
  return entry.pack->read(entry.slot);
}

void Cache::store(Key key, std::string_view value) {
  State& state = *state_;
  const std::lock_guard lock(state.lock);
  if (!enabled() || state.readOnly) return;
  if (!state.draft) state.draft = Pack::draft(newDraftPath(state.folder));
  state.readOnly = !state.draft;
  if (state.readOnly) return;
  if (const auto slot = state.draft->append(key, value)) state.entries[key] = {state.draft, *slot, true};
}

void Cache::flush() {
  State& state = *state_;
  if (!state.draft) return;
  if (state.packs.empty()) boundNeighbours(state.folder);
  const std::vector<std::shared_ptr<Pack>> merged = state.mergeIntoDraft();
  const std::shared_ptr<Pack> pack = std::move(state.draft);
  if (!pack->publish(newPackPath(state.folder))) return;
  state.packs.push_back(pack);
  for (const auto& old : merged) old->remove();
  std::error_code ignored;
  for (const auto& path : std::exchange(state.damaged, {})) std::filesystem::remove(path, ignored);
  sweep(state.folder);
}

}  // namespace stallcheck::cache
