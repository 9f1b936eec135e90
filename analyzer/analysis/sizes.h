// Answers "how large can this get?" by walking back from an expression to where its data comes from.
//
// A parameter is followed to the one caller that the question names, or else to every serving caller, keeping the
// worst. So a helper's cost is judged for each caller, and one large caller does not taint the others.
// The class is split over sizes*.cpp: expressions and variables, calls, origins of data, growth, and loop counts.
// An instance keeps what it has learnt and belongs to one thread.
#pragma once

#include <unordered_map>
#include <vector>

#include "analysis/analysis.h"

namespace stallcheck::analysis {

class Sizes {
 public:
  explicit Sizes(const Analysis& analysis);

  Size of(NodeId node, Measure measure, const CallChain& chain = {});
  Size of(const Call& call, const models::Operands& operands, Measure measure, const CallChain& chain = {});
  // How often a Loop, a ForEach, or a call that runs its callback for each element, goes round.
  Size turns(NodeId loop, const CallChain& chain = {});
  // `chain`, followed by the callers that a size came through.
  [[nodiscard]] CallChain chain(const Size& size, CallChain chain = {}) const;
  [[nodiscard]] bool isExhausted() const { return totalStepsLeft_ < 0; }

 private:
  struct Query {
    Measure measure;
    Steps steps;
    uint32_t frames = kNone;  // the calls that are known to lead here, innermost first
    bool awaited = false;
    bool listTyped = false;

    [[nodiscard]] Query whole(Measure other) const { return {other, {}, frames}; }
    [[nodiscard]] Query then(Steps other) const { return {measure, other, frames, awaited, listTyped}; }
  };

  // Where a Member's value can come from.
  struct Field {
    const models::Data* model;
    std::vector<NodeId> stores;
  };
  struct Answer {
    Size size;
    uint8_t doubt;  // of the question, which was followed only as far as that left room for
  };

  // sizes.cpp
  template <typename Ask>
  Size ask(const CallChain& chain, const Ask& question);
  Size measure(NodeId node, const Query& query);
  template <typename Ask>
  Size doubtfully(uint8_t doubt, const Ask& question);
  const Field& fieldAt(NodeId member);
  Size evaluate(NodeId node, const Query& query);
  Size literal(NodeId node, const Query& query);
  Size member(NodeId node, const Query& query);
  Size assigned(NodeId store, NodeId use, const Query& query);
  Size binary(NodeId node, const Query& query);
  Size typed(NodeId type, const Query& query, const std::function<Size(const Query&)>& value);
  Size variable(NodeId use, const Query& query);
  [[nodiscard]] std::vector<NodeId> reachingDefinitions(NodeId use) const;
  [[nodiscard]] ptrdiff_t timesActive(uint64_t key) const;
  Size definition(NodeId node, NodeId use, const Query& query);
  Size stored(NodeId value, NodeId use, const Query& query);
  Size throughObjects(NodeId node, const Query& query);
  void applyBounds(NodeId node, Name name, const Query& query, Size& size);
  void applyLimit(NodeId limit, NodeId at, const Query& query, Size& size);

  // sizes_calls.cpp
  Size parameter(NodeId node, const Query& query);
  Size fromCallers(NodeId node, const Query& query);
  const std::vector<EdgeId>& callersOf(FunctionId function);
  Size passed(const Edge& edge, NodeId parameter, const Query& query);
  Size call(NodeId node, const Query& query);
  Size returned(FunctionId function, const Query& query);
  Size yielded(FunctionId generator, const Query& query);
  Size modelled(const Call& call, const models::Api& api, const Query& query);
  Size made(const Call& call, const models::Api& api, const Query& query);
  Size madeCount(const Call& call, const models::Makes& makes, const Query& query);
  Size copied(const Call& call, const models::Makes& makes, const Query& query);
  Size operands(const Call& call, const models::Operands& operands, const Query& query);
  Size operand(const Call& call, const models::Operand& operand, const Query& query);
  void applyMax(const Call& call, const models::Api& api, const Query& query, Size& size);
  [[nodiscard]] bool escapesPatternSyntax(const Call& call, bool wasEscaped) const;

  // sizes_origins.cpp
  [[nodiscard]] const models::Data* dataAt(NodeId node) const;
  void doubtCatalogue(Name name, Size& size) const;
  Size ofLibraryValue(models::PathId path, NodeId node, const Query& query);
  Size data(const models::Data& model, NodeId node, const Query& query);
  Size client(const models::Data& model, NodeId node, const Query& query);
  Size rows(const models::Data& model, NodeId node, const Query& query);
  void applyLaterLimits(NodeId use, const Query& query, Size& size);
  Size file(const models::Data& model, NodeId node, const Query& query);
  Size presumed(NodeId node, const Query& query);
  static Size fromBytes(Size bytes, Shape shape, const Query& query);

  // sizes_growth.cpp
  Size list(NodeId node, const Query& query);
  Size object(NodeId node, const Query& query);
  Size added(NodeId allocation, const Query& query);
  Size addedItems(NodeId addition, const Query& query);
  Size growth(NodeId allocation, ObjectId object, NodeId addition, const Query& query);
  [[nodiscard]] Size allPages(Size page, const Size& turns, NodeId addition) const;
  Size accumulated(NodeId assign, const Query& query);
  Size repetitions(NodeId node, NodeId since, const Query& query, int depth = 0);
  [[nodiscard]] bool outlivesRequests(NodeId allocation, NodeId addition) const;

  // sizes_loops.cpp
  Size turnsOf(NodeId loop, const Query& query);
  Size turnsWhile(NodeId loop, NodeId condition, const Query& query);
  Size turnsUpTo(NodeId loop, NodeId counter, NodeId limit, const Query& query);

  const Analysis& analysis_;
  const Code& code_;
  const Program& program_;
  link::Lists edges_;  // the lists that Query::frames and Size::calls point into
  tsl::robin_map<uint64_t, Size, link::MixedHash> known_;
  tsl::robin_map<uint64_t, Answer, link::MixedHash> answers_;  // about parameters and assignments
  std::unordered_map<uint64_t, Field, link::MixedHash> fields_;
  std::unordered_map<FunctionId, std::vector<EdgeId>> callers_;
  tsl::robin_map<NodeId, int> pathsAsked_;  // by Parameter
  std::vector<uint64_t> active_;
  int depth_ = 0;
  uint8_t doubt_ = 0;  // gathered on the way to the current question
  int stepsLeft_ = 0;
  int64_t totalStepsLeft_;
};

template <typename Ask>
Size Sizes::doubtfully(uint8_t doubt, const Ask& question) {
  if (doubt_ + doubt >= kMaxDoubt) return {};
  doubt_ += doubt;
  Size size = question();
  doubt_ -= doubt;
  size.blur(doubt);
  return size;
}

// Whether the node is a Symbol with an object: a field of a C or C++ object.
inline bool isField(const Program& program, NodeId node) {
  return program.is(node, Kind::Variable) && program[node].after > node + 1;
}

// The assignment in a loop's step or body that moves this variable on, or kNone.
NodeId stepOf(const Program& program, NodeId loop, NodeId counter);

}  // namespace stallcheck::analysis
