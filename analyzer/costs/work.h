// The places that do work in proportion to the size of some data.
#pragma once

#include <vector>

#include "analysis/repeats.h"
#include "models/costs.h"
#include "summaries/sizes.h"

namespace stallcheck::costs {

using namespace summaries;  // this stage is written in their terms

// `fixedNs + ns × n^exponent`
struct Curve {
  double fixedNs = 0;
  double ns = 0;
  double exponent = 1;

  [[nodiscard]] double msAt(double size) const;
  [[nodiscard]] double sizeAt(double ms) const;
};

struct Work {
  NodeId node;
  models::Work::Kind kind;
  std::string_view cost;                // a key of a costs file
  const models::Work* model = nullptr;  // null for a loop, a spread or an answer
  bool isAnswer = false;                // `node` is a value that a framework writes as JSON

  // The expression that it goes through, or kNone.
  [[nodiscard]] NodeId subject(const Program& program) const;
  [[nodiscard]] Bound bound(Sizes& sizes, const Program& program, Measure measure) const;
  Size size(Sizes& sizes, const Program& program, Measure measure = Measure::Items, const CallChain& chain = {}) const {
    return sizes.resolve(bound(sizes, program, measure), node, chain);
  }
  [[nodiscard]] bool isLoop() const { return model == nullptr && kind == models::Work::Kind::Pass; }
};

// Loops, spreads, modelled calls and handlers' answers, in source order.
std::vector<Work> findWork(const Code& code);

// What a Loop, a ForEach or a call that runs its callback for each element goes through, or kNone.
NodeId subjectOfLoop(const Code& code, NodeId loop);

// Whether `node` reads the result so far, where the work stands in the callback of a `reduce`.
bool isReducersResult(const Code& code, const Work& work, const Repeat& repeat, NodeId node);

// Whether the work looks for the loop's item in the list that it came from, and so stops halfway on average.
bool searchesOwnList(const Code& code, const Work& work, const Repeat& repeat);
// Whether the copy's result replaces its source, which then grows by one item each turn.
bool accumulates(const Code& code, const Work& work, const Repeat& repeat);

// Whether the function around an expression treats it as a list anywhere, which tells a list's `includes` from a
// string's.
bool isHandledAsList(const Code& code, NodeId node);

// The amount that a size is priced at: a finite one, also for a client's data with no limit.
double pricedAmount(const Size& size, Measure measure);

}  // namespace stallcheck::costs
