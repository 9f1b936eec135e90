#include "modules/resolver.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>

#include "source/search.h"

namespace stallcheck::modules {
namespace {

namespace fs = std::filesystem;

class Resolving : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "resolverXXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }
  void TearDown() override { fs::remove_all(folder_); }

  void write(const std::string& path, std::string_view text) const {
    fs::create_directories((folder_ / path).parent_path());
    std::ofstream(folder_ / path, std::ios::binary) << text;
  }

  // The script files exist only in this list.
  Resolver& program(std::vector<std::string> paths, const std::string& root = "") {
    paths_ = std::move(paths);
    std::ranges::sort(paths_);
    Layout layout{.root = folder_ / root};
    fs::create_directories(layout.root);
    const auto found = source::Search{.root = layout.root, .isSource = isManifest, .isManifest = isManifest}.run();
    layout.manifests.insert(found.manifests.begin(), found.manifests.end());
    return resolver_.emplace(layout, paths_);
  }

  std::string resolve(std::string_view from, std::string_view specifier) {
    const auto index = static_cast<uint32_t>(std::ranges::find(paths_, from) - paths_.begin());
    const uint32_t file = resolver_.value().resolve(index, specifier);
    return file == ir::kNone ? "none" : paths_[file];
  }

 private:
  fs::path folder_;
  std::vector<std::string> paths_;
  std::optional<Resolver> resolver_;
};

TEST_F(Resolving, RelativePathsTryExtensionsThenIndex) {
  program({"a.js", "b.js", "b/index.js", "b/c.js", "d/index.ts", "e.mts", "f.service.ts", "g.d.ts", "h.d.ts", "h.js"});
  EXPECT_EQ(resolve("a.js", "./b"), "b.js");
  EXPECT_EQ(resolve("a.js", "./b/"), "b/index.js");
  EXPECT_EQ(resolve("b/c.js", "."), "b/index.js");
  EXPECT_EQ(resolve("b/c.js", "../b/../d"), "d/index.ts");
  EXPECT_EQ(resolve("a.js", "./f.service"), "f.service.ts");
  EXPECT_EQ(resolve("a.js", "./e"), "none");
  EXPECT_EQ(resolve("a.js", "./e.mjs"), "e.mts");
  EXPECT_EQ(resolve("d/index.ts", "../g"), "g.d.ts");
  EXPECT_EQ(resolve("d/index.ts", "../h"), "h.js");
  EXPECT_EQ(resolve("a.js", "../../../../../../a"), "none");
  EXPECT_EQ(resolve("a.js", "b"), "none");
  EXPECT_EQ(resolve("a.js", ""), "none");
}

TEST_F(Resolving, EachLanguagePrefersItsOwnFiles) {
  program({"a.js", "a.ts", "b.js", "b.ts", "view.tsx"});
  EXPECT_EQ(resolve("a.js", "./b.js"), "b.js");
  EXPECT_EQ(resolve("a.ts", "./b.js"), "b.ts");
  EXPECT_EQ(resolve("a.ts", "./b"), "b.ts");
  EXPECT_EQ(resolve("a.ts", "./view.js"), "view.tsx");
}

TEST_F(Resolving, PathsPickTheLongestPrefixAndTryTargetsInOrder) {
  write("tsconfig.json",
        "\xEF\xBB\xBF{ // options\r\n \"compilerOptions\": { /* aliases */ \"paths\": {"
        R"("@/*": ["gone/*", "src/*",], "@/db/*": ["store/*"], "@/db/main": ["src/x.ts"],},},})");
  const Resolver& resolver = program({"src/a.ts", "src/x.ts", "src/db/user.ts", "store/user.ts", "store/main.ts"});
  EXPECT_EQ(resolve("src/a.ts", "@/x"), "src/x.ts");
  EXPECT_EQ(resolve("src/a.ts", "@/db/user"), "store/user.ts");
  EXPECT_EQ(resolve("src/a.ts", "@/db/main"), "src/x.ts");
  EXPECT_TRUE(resolver.problems().empty());
}

TEST_F(Resolving, BaseUrlDoesNotHideBuiltIns) {
  write("jsconfig.json", R"({"compilerOptions": {"baseUrl": "src"}})");
  program({"src/a.js", "src/http.js", "src/domain/user.js"});
  EXPECT_EQ(resolve("src/a.js", "domain/user"), "src/domain/user.js");
  EXPECT_EQ(resolve("src/a.js", "http"), "none");
  EXPECT_EQ(resolve("src/a.js", "node:http"), "none");
}

TEST_F(Resolving, InheritedPathsStartAtTheFileThatWroteThem) {
  write("config/first.json", R"({"compilerOptions": {"paths": {"old/*": ["../lib/*"]}}})");
  write("config/second.json", R"({"compilerOptions": {"paths": {"lib/*": ["../lib/*"], "~/*": ["${configDir}/*"]}}})");
  write("app/tsconfig.json", R"({"extends": ["../config/first", "../config/second.json", "@absent/config"]})");
  write("node_modules/shared/tsconfig.json", R"({"compilerOptions": {"baseUrl": "${configDir}/src"}})");
  write("web/tsconfig.json", R"({"extends": "shared"})");
  const Resolver& resolver = program({"app/a.ts", "app/b.ts", "lib/x.ts", "web/src/a.ts", "web/src/b.ts"});
  EXPECT_EQ(resolve("app/a.ts", "lib/x"), "lib/x.ts");
  EXPECT_EQ(resolve("app/a.ts", "~/b"), "app/b.ts");
  EXPECT_EQ(resolve("app/a.ts", "old/x"), "none");
  EXPECT_EQ(resolve("web/src/a.ts", "b"), "web/src/b.ts");
  EXPECT_TRUE(resolver.problems().empty());
}

TEST_F(Resolving, ExportsFollowKeyOrderAndHideTheRest) {
  write("packages/kit/package.json", R"({"name": "@acme/kit", "main": "main.js", "exports": {
    ".": {"types": "./types.ts", "browser": "./web.js", "node": {"require": "./node.js"}, "default": "./main.js"},
    "./tools/*": "./tools/*.js", "./tools/secret/*": null}})");
  program({"a.js", "packages/kit/main.js", "packages/kit/node.js", "packages/kit/web.js", "packages/kit/types.ts",
           "packages/kit/tools/x/y.js", "packages/kit/tools/secret/z.js"});
  EXPECT_EQ(resolve("a.js", "@acme/kit"), "packages/kit/node.js");
  EXPECT_EQ(resolve("packages/kit/web.js", "@acme/kit/tools/x/y"), "packages/kit/tools/x/y.js");
  EXPECT_EQ(resolve("a.js", "@acme/kit/tools/secret/z"), "none");
  EXPECT_EQ(resolve("a.js", "@acme/kit/main.js"), "none");
}

TEST_F(Resolving, ImportsMayNameAnotherPackage) {
  write("package.json",
        R"({"imports": {"#lib/*": "./lib/*.js", "#kit": "kit", "#fs": {"node": "fs", "default": "./a.js"}}})");
  write("kit/package.json", R"({"name": "kit", "main": "start"})");
  program({"a.js", "lib/x.js", "kit/start.js", "kit/index.js"});
  EXPECT_EQ(resolve("a.js", "#lib/x"), "lib/x.js");
  EXPECT_EQ(resolve("a.js", "#kit"), "kit/start.js");
  EXPECT_EQ(resolve("a.js", "./kit"), "kit/start.js");
  EXPECT_EQ(resolve("lib/x.js", "#fs"), "none");
  EXPECT_EQ(resolve("kit/start.js", "#lib/x"), "none");
}

TEST_F(Resolving, UnbuiltTargetsLeadToTheirSources) {
  write("one/package.json", R"({"name": "one", "main": "compiled/start.js"})");
  write("one/tsconfig.json", R"({"compilerOptions": {"outDir": "compiled", "rootDir": "code"}})");
  write("two/package.json", R"({"name": "two", "exports": {"import": "./dist/esm/index.mjs"}})");
  program({"a.ts", "one/code/start.ts", "two/src/index.ts", "two/bin/run.js"});
  EXPECT_EQ(resolve("a.ts", "one"), "one/code/start.ts");
  EXPECT_EQ(resolve("a.ts", "two"), "two/src/index.ts");
  EXPECT_EQ(resolve("two/bin/run.js", "../dist"), "two/src/index.ts");
}

TEST_F(Resolving, APackageNamedAfterItsDependencyIsNotThatLibrary) {
  write("examples/koa/package.json", R"({"name": "koa", "dependencies": {"koa": "2"}})");
  program({"examples/koa/index.js"});
  EXPECT_EQ(resolve("examples/koa/index.js", "koa"), "none");
}

TEST_F(Resolving, ARootInsideAPackageUsesItsConfiguration) {
  write("package.json", R"({"dependencies": {"koa": "2"}})");
  write("tsconfig.json", R"({"compilerOptions": {"paths": {"@/*": ["./src/*"]}}})");
  ir::Unit unit{.path = "a.ts"};
  program({"a.ts", "b.ts"}, "src").describe(0, unit);
  EXPECT_EQ(resolve("a.ts", "@/b"), "b.ts");
  EXPECT_EQ(*unit.dependencies, std::vector<std::string>{"koa"});
  EXPECT_EQ(unit.packageFolder, "");
}

TEST_F(Resolving, AUnitGetsItsNearestPackage) {
  write("package.json", "{}");
  write("api/package.json", R"({"dependencies": {"ws": "8", "koa": "2"}, "devDependencies": {"ws": "8", "tsx": "4"}})");
  ir::Unit unit{.path = "api/src/a.js"};
  program({unit.path}).describe(0, unit);
  EXPECT_EQ(*unit.dependencies, (std::vector<std::string>{"koa", "tsx", "ws"}));
  EXPECT_EQ(unit.packageFolder, "api");
}

TEST_F(Resolving, BrokenConfigurationIsAProblemOnce) {
  write("package.json", "{\n\"name\": \"a\"\n\"main\": 1}");
  write("tsconfig.json", R"({"extends": "./base", "compilerOptions": {"baseUrl": ".", "paths": 7}})");
  write("base.json", R"({"extends": "./tsconfig.json"})");
  write("deep/package.json", "{\"exports\":" + std::string(200'000, '[') + std::string(200'000, ']') + "}");
  write("deep/tsconfig.json", "// nothing yet\n");
  const Resolver& resolver = program({"a.ts", "b.ts", "deep/c.ts"});
  EXPECT_EQ(resolve("a.ts", "./b"), "b.ts");
  EXPECT_EQ(resolve("a.ts", "b"), "b.ts");
  EXPECT_EQ(resolve("deep/c.ts", "b"), "none");
  ASSERT_EQ(resolver.problems().size(), 3U);
  EXPECT_EQ(resolver.problems()[0].file, "base.json");
  EXPECT_EQ(resolver.problems()[1].file, "deep/package.json");
  EXPECT_EQ(resolver.problems()[2].file, "package.json");
  EXPECT_EQ(resolver.problems()[2].line, 3U);
}

}  // namespace
}  // namespace stallcheck::modules
