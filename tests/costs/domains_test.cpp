// Laws of the two domains: bounds over symbols, and costs between yields.
#include <gtest/gtest.h>

#include <random>

#include "costs/timeline.h"
#include "summaries/memo.h"

namespace stallcheck::costs {
namespace {

Size items(double count) { return Size::constant(count, Shape::List, kNone); }

Bound::Substitution giving(const Bound& value) {
  return [=](const Symbol&) { return value; };
}

TEST(Bound, SubstitutingGivesWhatComputingDirectlyGives) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const Size argument = items(random() % 1000);
    Bound open(Symbol{FunctionId(1)});
    Bound known(argument);
    for (int step = 0; step < 6; ++step) {
      const double number = 1 + random() % 500;
      const auto choice = random() % 3;
      for (Bound* bound : {&open, &known}) {
        if (choice == 0) *bound = bound->scaled(number);
        if (choice == 1) *bound = bound->capped(items(number), kNone);
        if (choice == 2) bound->join(items(number));
      }
    }
    ASSERT_FALSE(open.substitute(FunctionId(2), giving(argument)).isKnown());
    ASSERT_EQ(open.substitute(FunctionId(1), giving(argument)).size().max, known.size().max);
  }
}

TEST(Bound, ARecursiveCallSubstitutesOnce) {
  const Bound parameter(Symbol{FunctionId(1)});
  const Bound inCaller = parameter.scaled(2).substitute(FunctionId(1), giving(parameter.scaled(3)));
  EXPECT_EQ(inCaller.substitute(FunctionId(1), giving(items(5))).size().max, 30);
}

TEST(Bound, OnlyASizeFromFinalInputsIsKept) {
  const Bound shared = Bound(Symbol{FunctionId(1)}).scaled(2);
  const Bound whole = shared.scaled(3);
  const auto input = [](double count, bool staysSo) {
    return [=](const Symbol&, bool& isFinal) {
      isFinal &= staysSo;
      return items(count);
    };
  };
  EXPECT_EQ(whole.sizeFor(input(1, false)).max, 6);
  EXPECT_EQ(whole.sizeFor(input(10, true)).max, 60);
  EXPECT_EQ(whole.sizeFor([](const Symbol&, bool&) -> Size { throw std::logic_error("asked again"); }).max, 60);
}

TEST(Memo, ACycleGivesTheSameWhereverItIsEntered) {
  const double own[] = {1, 30, 7};
  for (size_t start = 0; start < 3; ++start) {
    Memo memo;
    const std::function<Bound(NodeId)> greatest = [&](NodeId node) {
      return memo.ask(Memo::Topic::Result, node, {}, [&] {
        Bound bound = items(own[node]);
        bound.join(greatest(NodeId((node + 1) % 3)));
        return bound;
      });
    };
    for (size_t step = 0; step < 3; ++step) EXPECT_EQ(greatest(NodeId((start + step) % 3)).size().max, 30);
  }
}

TEST(Timeline, TheStallIsTheLongestRunWithNoYield) {
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    // Pieces are joined in groups, so that the result must not depend on where functions begin and end.
    Timeline whole;
    Timeline group;
    double run = 0;
    double longest = 0;
    for (int step = 0; step < 10; ++step) {
      const double ms = random() % 3 == 0 ? 0 : 1 + random() % 100;
      group.append(ms == 0 ? Timeline::yield() : Timeline{.through = Polynomial(Term{.ms = ms})});
      run = ms == 0 ? 0 : run + ms;
      longest = std::max(longest, run);
      if (random() % 3 == 0) whole.append(std::exchange(group, {}));
    }
    whole.append(group);
    ASSERT_EQ(whole.stall().ms(), longest);
  }
}

TEST(Timeline, AYieldInOneBranchEndsNoStall) {
  const Timeline step{.through = Polynomial(Term{.ms = 60})};
  Timeline maybe = Timeline::yield();
  maybe.branch({});
  Timeline whole = step;
  whole.append(maybe);
  whole.append(step);
  EXPECT_EQ(whole.stall().ms(), 120);
}

}  // namespace
}  // namespace stallcheck::costs
