#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "models/costs.h"
#include "models/library.h"
#include "support/error.h"

namespace stallcheck::models {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Price priceOf(const std::string& figures) {
  Costs costs;
  costs.load("costs.toml", "[js]\nmine = " + figures);
  return costs.price(ir::Language::JavaScript, "mine");
}

Api apiOf(const std::string& keys) {
  Library library;
  library.load("model.toml", "library = 'acme'\n[[api]]\npath = 'acme:'\n" + keys);
  return *library.apis(library.module("acme")).front();
}

TEST(Prices, TheWorstShapeCostsWhatOrdinaryInputDoesUnlessItIsGiven) {
  EXPECT_THAT(priceOf("{ ns = 2 }"), FieldsAre(0, 2, 1, 2, 1, false));
  EXPECT_THAT(priceOf("{ ns = 2, exponent = 1.5, unit = 'items' }"), FieldsAre(0, 2, 1.5, 2, 1.5, true));
  EXPECT_THAT(priceOf("{ fixed-ns = 9, ns = 2, worst-ns = 0.5, worst-exponent = 2, package = 'a', version = '1.0.0' }"),
              FieldsAre(9, 2, 1, 0.5, 2, false));
  EXPECT_THAT(priceOf("{ fixed-ns = 9 }"), FieldsAre(9, 0, 1, 0, 1, false));
}

TEST(Prices, AnUnknownKeyIsFreeAndAnEmptyEntryIsRefused) {
  EXPECT_THAT(Costs().price(ir::Language::Cxx, "no-such-key"), FieldsAre(0, 0, 1, 0, 1, false));
  EXPECT_THAT([] { priceOf("{ exponent = 2 }"); },
              ThrowsMessage<UserError>(HasSubstr("costs.toml:2: `mine` needs `ns` or `fixed-ns`")));
}

TEST(Work, OnlyHeavyWorkMayHaveNoSize) {
  EXPECT_TRUE(apiOf("work = { kind = 'heavy', cost = 'a' }").work.value_or(Work{.over = {{}}}).over.empty());
  EXPECT_EQ(apiOf("work = { kind = 'json', cost = 'a' }").work.value_or(Work()).over.size(), 1);
  EXPECT_THAT([] { apiOf("work = { kind = 'heavy' }"); }, ThrowsMessage<UserError>(HasSubstr("needs `cost`")));
}

TEST(Work, TheLanguagesOwnCostsSayWhatIsDone) {
  const auto does = [](const std::string& keys) {
    return apiOf("work = { kind = 'json', " + keys + " }").work.value_or(Work()).does;
  };
  EXPECT_EQ(does("cost = 'json-parse'"), Work::Does::Parses);
  EXPECT_EQ(does("cost = 'json-stringify'"), Work::Does::Serialises);
  EXPECT_EQ(does("cost = 'clone'"), Work::Does::Copies);
  EXPECT_EQ(does("cost = 'clone', does = 'parses'"), Work::Does::Parses);
}

TEST(Pool, ATablePricesAHeavyJob) {
  const Api priced = apiOf("pool = { cost = 'pbkdf2-round', times = 'arg2' }");
  EXPECT_EQ(priced.pool, Pool::Heavy);
  EXPECT_EQ(priced.job.value_or(Job()).cost, "pbkdf2-round");
  EXPECT_EQ(priced.job.value_or(Job()).times.at(0).index, 2);
  EXPECT_FALSE(apiOf("pool = 'heavy'").job);
}

}  // namespace
}  // namespace stallcheck::models
