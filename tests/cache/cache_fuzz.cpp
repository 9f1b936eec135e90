// Reads each input as a summary and as a pack, and also lays it over a valid one of each to get past their framing.
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "cache/cache.h"
#include "cache/folder.h"
#include "ir/serialize.h"
#include "sample.h"
#include "source/files.h"

namespace stallcheck::cache {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

std::string overlaid(std::string valid, std::string_view changes) {
  for (size_t index = 0; index + 1 < changes.size(); index += 2) {
    valid[static_cast<unsigned char>(changes[index]) * valid.size() / 256] = changes[index + 1];
  }
  return valid;
}

void readSummary(std::string_view bytes) {
  const std::optional<ir::Summary> summary = ir::deserialize(bytes);
  if (!summary) return;
  require(ir::serialize(*summary) == bytes);
  for (size_t index = 0; index < summary->nodes.size(); ++index) {
    const ir::Node& node = summary->nodes[index];
    require(node.after > index && node.after <= summary->nodes.size());
    if (node.kind == ir::Kind::Member) require(summary->text(node.value).size() <= summary->characters.size());
    if (node.kind == ir::Kind::Variable) require(summary->variables[node.value].function < summary->functions.size());
  }
}

struct PackReader {
  PackReader() {
    Cache cache(folder);
    cache.store(key, value);
    cache.store(keyOf({"other"}), "other");
    cache.flush();
    path = listPacks(folder).at(0);
    valid = source::readFile(path).bytes;
  }

  void read(std::string_view bytes) const {
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary) << bytes;
    require(Cache(folder).load(key).value_or(value) == value);
  }

  ScratchFolder scratch;
  std::filesystem::path folder = folderInside(scratch.path);
  Key key = keyOf({"key"});
  std::string value = "the value";
  std::filesystem::path path;
  std::string valid;
};

}  // namespace
}  // namespace stallcheck::cache

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace stallcheck::cache;
  static const std::string kSummary = stallcheck::ir::serialize(sampleSummary());
  static const PackReader kPack;
  const std::string_view input(data, size);
  readSummary(input);
  readSummary(overlaid(kSummary, input));
  kPack.read(size % 2 == 0 ? overlaid(kPack.valid, input) : std::string(input));
  return 0;
}
