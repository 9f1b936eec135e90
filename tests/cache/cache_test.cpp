#include "cache/cache.h"

#include <gtest/gtest.h>

#include <fstream>

#include "cache/folder.h"
#include "ir/serialize.h"
#include "sample.h"
#include "source/files.h"

namespace stallcheck::cache {
namespace {

namespace fs = std::filesystem;

TEST(Serialize, KeepsEveryTable) {
  const ir::Module module = ir::deserialize(ir::serialize(sampleModule())).value();
  EXPECT_EQ(ir::serialize(module), ir::serialize(sampleModule()));
  EXPECT_EQ(module.flags, ir::kShebang);
  EXPECT_EQ(module.text(module.nodes.at(3).value), "max");
  EXPECT_EQ(module.text(module.variables.at(0).name), "count");
  EXPECT_EQ(module.numbers, std::vector{1.5});
  EXPECT_EQ(module.comments.at(0).span, (ir::Span{16, 30}));
  EXPECT_EQ(module.problems.at(0).message, "syntax error");
}

TEST(Serialize, RejectsEveryOtherLength) {
  const std::string bytes = ir::serialize(sampleModule());
  for (size_t length = 0; length < bytes.size(); ++length) EXPECT_FALSE(ir::deserialize(bytes.substr(0, length)));
  EXPECT_FALSE(ir::deserialize(bytes + '\0'));
}

TEST(Serialize, RejectsBrokenTreesAndIndexes) {
  for (const auto damage : std::initializer_list<void (*)(ir::Module&)>{
           [](ir::Module& module) { module.nodes[3].after = 3; },
           [](ir::Module& module) { module.nodes[4].after = 6; },
           [](ir::Module& module) { module.nodes[3].value = 2; },
           [](ir::Module& module) { module.numbers.clear(); },
           [](ir::Module& module) { module.variables[0].function = 1; },
           [](ir::Module& module) { module.characters.pop_back(); },
       }) {
    ir::Module module = sampleModule();
    damage(module);
    EXPECT_FALSE(ir::deserialize(ir::serialize(module)));
  }
}

// Baselines hold hashes made by keyOf, so a change here would void every user's.
TEST(Key, NeverChanges) { EXPECT_EQ(toHex(keyOf({"sync-call", "load", "shape"})), "0c9044952ca7bf9082df7b20bee3c996"); }

TEST(Key, TellsPartsApart) { EXPECT_NE(keyOf({"ab", "c"}), keyOf({"a", "bc"})); }

struct CacheTest : testing::Test {
  void storeInOwnRun(const std::string& name, const std::string& value, uint64_t spare = Cache::kSpareBytes) const {
    Cache cache(folder, spare);
    cache.load(keyOf({"steady"}));
    cache.store(keyOf({name}), value);
    cache.flush();
  }
  [[nodiscard]] std::optional<std::string> loadInOwnRun(const std::string& name) const {
    return Cache(folder).load(keyOf({name}));
  }

  ScratchFolder scratch;
  fs::path folder = folderInside(scratch.path);
};

TEST_F(CacheTest, KeepsTheLaterValueThroughMerges) {
  for (int run = 0; run < 40; ++run) {
    storeInOwnRun(std::to_string(run), "value " + std::to_string(run));
    storeInOwnRun("latest", std::to_string(run));
  }
  EXPECT_LE(listPacks(folder).size(), 16U);
  for (int run = 0; run < 40; ++run) EXPECT_EQ(loadInOwnRun(std::to_string(run)), "value " + std::to_string(run));
  EXPECT_EQ(loadInOwnRun("latest"), "39");
}

TEST_F(CacheTest, StaysBoundedAndKeepsWhatIsUsed) {
  constexpr uint64_t kSpare = 5000;
  storeInOwnRun("steady", "in use");
  for (int run = 0; run < 50; ++run) {
    storeInOwnRun(std::to_string(run), std::string(1000, 'x'), kSpare);
    uint64_t bytes = 0;
    for (const fs::path& pack : listPacks(folder)) bytes += fs::file_size(pack);
    EXPECT_LT(bytes, kSpare + 3000);
  }
  EXPECT_EQ(loadInOwnRun("steady"), "in use");
  EXPECT_FALSE(loadInOwnRun("0"));
}

TEST_F(CacheTest, NoChangedByteGivesAWrongValue) {
  storeInOwnRun("name", "the value");
  const fs::path pack = listPacks(folder).at(0);
  const std::string whole = source::readFile(pack).bytes;
  for (size_t index = 0; index < whole.size(); ++index) {
    std::string damaged = whole;
    damaged[index] ^= 1;
    std::ofstream(pack, std::ios::binary) << damaged;
    EXPECT_FALSE(loadInOwnRun("name")) << index;
  }
  storeInOwnRun("name", "the value");
  EXPECT_EQ(loadInOwnRun("name"), "the value");
  EXPECT_FALSE(fs::exists(pack));
}

TEST_F(CacheTest, PassesOverThePacksOfAnotherBuild) {
  storeInOwnRun("name", "stale");
  const fs::path pack = listPacks(folder).at(0);
  fs::rename(pack, folder / ("x" + pack.filename().string().substr(1)));
  EXPECT_FALSE(loadInOwnRun("name"));
}

TEST_F(CacheTest, ShowsOtherRunsNothingUntilFlushed) {
  Cache cache(folder);
  cache.store(keyOf({"name"}), "value");
  EXPECT_EQ(cache.load(keyOf({"name"})), "value");
  EXPECT_FALSE(loadInOwnRun("name"));
  cache.flush();
  EXPECT_EQ(loadInOwnRun("name"), "value");
}

TEST_F(CacheTest, RemovesOldDraftsButNoFileOfTheUsers) {
  const fs::path draft = newDraftPath(folder);
  for (const fs::path& path : {draft, folder / "notes.txt"}) {
    std::ofstream(path) << "text";
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(1000));
  }
  storeInOwnRun("name", "value");
  EXPECT_FALSE(fs::exists(draft));
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
}

TEST_F(CacheTest, DropsTheOldestNeighbourPastTheBound) {
  std::vector<fs::path> packs;
  for (const int age : {1, 2}) {
    const fs::path neighbour = scratch.path / ("stallcheck-" + std::to_string(age));
    fs::create_directories(neighbour);
    std::ofstream(packs.emplace_back(newPackPath(neighbour))).close();
    fs::resize_file(packs.back(), uint64_t{300} << 20U);  // sparse
    fs::last_write_time(packs.back(), fs::file_time_type::clock::now() - std::chrono::hours(age));
  }
  storeInOwnRun("name", "value");
  EXPECT_TRUE(fs::exists(packs[0]));
  EXPECT_FALSE(fs::exists(packs[1]));
}

}  // namespace
}  // namespace stallcheck::cache
