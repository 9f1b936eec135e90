#include "summaries/allowance.h"

#include <gtest/gtest.h>

namespace stallcheck::summaries {
namespace {

// The steps that an endless question is given.
int stepsOfQuestion(Allowance& allowance, bool isCalled) {
  allowance.startQuestion(isCalled);
  int steps = 0;
  while (allowance.takeStep()) ++steps;
  return steps;
}

TEST(Allowance, UncalledCodeTakesNothingFromCalledCode) {
  Allowance allowance(1000, true);
  const int usual = stepsOfQuestion(allowance, true);
  for (int question = 0; question < 100; ++question) stepsOfQuestion(allowance, false);
  EXPECT_EQ(stepsOfQuestion(allowance, false), 0);
  EXPECT_EQ(stepsOfQuestion(allowance, true), usual);
  EXPECT_FALSE(allowance.isExhausted());
}

TEST(Allowance, ShortQuestionsAreStillAnsweredAfterManyEndlessOnes) {
  Allowance allowance(1000, true);
  const int usual = stepsOfQuestion(allowance, true);
  for (int question = 0; question < 100; ++question) stepsOfQuestion(allowance, true);
  const int shortened = stepsOfQuestion(allowance, true);
  EXPECT_GT(shortened, 100);
  EXPECT_LT(shortened, usual / 100);
  EXPECT_TRUE(allowance.isExhausted());
}

TEST(Allowance, GenericCodeIsStrainedSooner) {
  const auto fullQuestions = [](Allowance allowance) {
    int questions = 0;
    while (stepsOfQuestion(allowance, true) > 0 && !allowance.isExhausted()) ++questions;
    return questions;
  };
  EXPECT_GE(fullQuestions({1000, false}), 10);
  EXPECT_LT(fullQuestions({1000, false}), fullQuestions({1000, true}) / 2);
}

}  // namespace
}  // namespace stallcheck::summaries
