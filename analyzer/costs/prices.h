// What a piece of code costs each time that it runs on small data: one turn of a loop, or one comparison of a sort.
#pragma once

#include "costs/work.h"

namespace stallcheck::costs {

// Below this, a loop is a plain pass over its data.
inline constexpr double kHeavyTurnNs = 1000;

struct TurnPrice {
  double ns = 0;         // on the cheapest path, since a search seldom takes the branch for a match
  double libraryNs = 0;  // the part that heavy library calls make up
};

class Prices {
 public:
  Prices(const Code& code, const models::Costs& costs) : code_(code), program_(code.program), costs_(costs) {}

  // Of the body of a loop, or of the callback of a call that runs it for each element.
  TurnPrice ofTurn(NodeId loop);
  // Of one item, byte or comparison of some work, with its callback or body.
  Curve ofWork(const Work& work, const Size& size);
  [[nodiscard]] Measure measureOf(const Work& work) const;
  [[nodiscard]] models::Price of(NodeId node, std::string_view operation) const {
    return costs_.price(program_.languageOf(node), operation);
  }

 private:
  TurnPrice ofCode(NodeId node, int depth);
  TurnPrice ofBlock(NodeId block, int depth);
  TurnPrice ofCall(NodeId node, int depth);
  [[nodiscard]] TurnPrice ofLibraryCall(NodeId node, const models::Api& api) const;
  TurnPrice ofFunction(FunctionId function, int depth);

  const Code& code_;
  const Program& program_;
  const models::Costs& costs_;
  tsl::robin_map<uint64_t, TurnPrice, link::MixedHash> functions_;  // by function and depth
};

}  // namespace stallcheck::costs
