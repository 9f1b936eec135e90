// Reads each input as a module and as a pack, and also lays it over a valid one of each to get past their framing.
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

void readModule(std::string_view bytes) {
  const std::optional<ir::Module> module = ir::deserialize(bytes);
  if (!module) return;
  require(ir::serialize(*module) == bytes);
  for (size_t index = 0; index < module->nodes.size(); ++index) {
    const ir::Node& node = module->nodes[index];
    require(node.after > index && node.after <= module->nodes.size());
    if (node.kind == ir::Kind::Member) require(module->text(node.value).size() <= module->characters.size());
    if (node.kind == ir::Kind::Variable) require(module->variables[node.value].function < module->functions.size());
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
  static const std::string kModule = stallcheck::ir::serialize(sampleModule());
  static const PackReader kPack;
  const std::string_view input(data, size);
  readModule(input);
  readModule(overlaid(kModule, input));
  kPack.read(size % 2 == 0 ? overlaid(kPack.valid, input) : std::string(input));
  return 0;
}
