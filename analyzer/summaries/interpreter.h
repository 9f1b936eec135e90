// Works out function summaries: the bound of a value in terms of its function's parameters and `this`.
//
// A summary is made for one function and one query when it is first needed, and kept. A call substitutes its arguments
// into the callee's summary, so a chain of helpers costs no precision. What outlives a call, such as module state and
// the fields of long-lived objects, is a cell: it holds the greatest of all that any caller stores in it.
// The class is split by the kind of code that it reads. An instance belongs to one thread.
#pragma once

#include <unordered_map>
#include <vector>

#include "analysis/analysis.h"
#include "analysis/middleware.h"
#include "summaries/allowance.h"
#include "summaries/memo.h"

namespace stallcheck::summaries {

class Interpreter {
 public:
  explicit Interpreter(const Analysis& analysis);

  Bound measure(NodeId node, const Query& query);
  Bound operands(const Call& call, const models::Operands& operands, const Query& query);
  // How often a Loop, a ForEach, or a call that runs its callback for each element, goes round.
  Bound turns(NodeId loop);

  // A bound of the edge's callee, in terms of its caller.
  Bound instantiate(const Bound& bound, EdgeId edge);
  // The same bound, or what all callers give it when it has grown too heavy.
  Bound widened(const Bound& bound);
  // The greatest that a bound is for any caller that can reach `at`.
  Size inAnyCaller(const Bound& bound, NodeId at, int depth = 0);

  // Gives the next question, about code at `at`, a fresh allowance of steps. kNone stays with the last one's code.
  void startQuestion(NodeId at);
  [[nodiscard]] bool isExhausted() const { return allowance_.isExhausted(); }
  [[nodiscard]] link::Lists<EdgeId>::Range callsOf(const Size& size) const { return edges_[size.calls]; }
  [[nodiscard]] const Table* tableOf(const Size& size) const {
    return size.table == kNone ? nullptr : &tables_[size.table];
  }

 private:
  // Where a field's value can come from.
  struct Field {
    const models::Data* model = nullptr;
    std::vector<NodeId> stores;
    std::vector<NodeId> initialisers;  // stores by the constructor of an object that is made while serving
  };

  // expressions.cpp
  Bound evaluate(NodeId node, const Query& query);
  Bound literal(NodeId node, const Query& query);
  Bound binary(NodeId node, const Query& query);
  Bound typed(NodeId type, const Query& query, const std::function<Bound(const Query&)>& value);
  Bound limited(const Bound& bound, NodeId limit, NodeId at, Measure measure);
  Bound guarded(Bound bound, NodeId node, Name name, const Query& query);

  // places.cpp
  Bound variable(NodeId use, const Query& query);
  [[nodiscard]] std::vector<NodeId> reachingDefinitions(NodeId use) const;
  Bound definition(NodeId node, const Query& query);
  Bound seenFrom(NodeId use, const Bound& bound, NodeId origin);
  const Field& fieldOf(NodeId object, Name name);
  Bound member(NodeId node, const Query& query);
  Bound self(NodeId node, const Query& query);
  Bound throughObjects(NodeId node, const Query& query);

  // callers.cpp
  Bound parameter(NodeId node, const Query& query);
  Size input(const Symbol& symbol);
  const std::vector<EdgeId>& callersOf(FunctionId function);
  Bound passed(const Edge& edge, const Symbol& symbol);
  Bound passedDownChain(const Edge& edge, size_t position, const Query& query);

  // calls.cpp
  Bound call(NodeId node, const Query& query);
  Bound resultOfValue(NodeId node, const Query& query);
  Bound returned(FunctionId function, const Query& query);
  Bound constructed(FunctionId constructor, const Query& query);
  Bound yielded(FunctionId generator, const Query& query);
  Bound unmodelled(const Call& call, const Query& query);
  [[nodiscard]] NodeId wrappedFunction(const Call& call) const;

  // library_calls.cpp
  Bound modelled(const Call& call, const models::Api& api, const Query& query);
  Bound made(const Call& call, const models::Api& api, const Query& query);
  Bound madeCount(const Call& call, const models::Makes& makes, const Query& query);
  Bound copied(const Call& call, const models::Operands& sources, const Query& query);
  Bound operand(const Call& call, const models::Operand& operand, const Query& query);
  Bound withMax(Bound bound, const Call& call, const models::Api& api, const Query& query);

  // origins.cpp
  Bound ofLibraryValue(models::PathId path, NodeId node, const Query& query);
  Bound data(const models::Data& model, NodeId node, const Query& query);
  Bound client(const models::Data& model, NodeId node, const Query& query);
  Bound afterMiddleware(Bound bound, std::span<const FunctionId> middleware, NodeId member, const Query& query);
  std::optional<Bound> presumedAnswer(const Call& call, const Query& query);
  Bound file(const models::Data& model, NodeId node, const Query& query);

  // queries.cpp
  Bound rows(const models::Data& model, NodeId node, const Query& query);
  std::optional<Bound> relatedRows(NodeId call, const Query& query);
  Bound presumed(const Call& call, const Query& query);
  Bound selectedRows(const Bound& selection, Size rows, const std::string& table);
  Bound selectionOfText(NodeId node);
  Bound selectionOfFilter(NodeId object, uint32_t table);
  Bound selectionOfCondition(NodeId call, uint32_t table);
  Bound selectionOfColumn(std::string_view column, NodeId value, bool isList, uint32_t table);
  [[nodiscard]] Tables::Pick pick(uint32_t table, const std::set<std::string>& columns) const;
  Bound withLaterClauses(Bound bound, NodeId use, const Query& query);
  const std::string& tableNameAt(NodeId call);
  uint32_t tableNamed(const std::string& name);

  // growth.cpp
  Bound list(NodeId node, const Query& query);
  Bound object(NodeId node, const Query& query);
  Bound added(NodeId allocation, const Query& query);
  Bound addedTo(NodeId allocation, ObjectId object, const Query& query);
  Bound addedItems(NodeId addition, const Query& query);
  Bound growth(NodeId allocation, ObjectId object, NodeId addition, const Query& query);
  [[nodiscard]] Size stateAt(NodeId addition, bool isClients) const;
  Bound stateGrowth(ObjectId object, NodeId addition, NodeId key);
  Bound gathered(const Bound& page, const Bound& turns, NodeId addition, Measure measure);
  Bound accumulated(NodeId assign, const Query& query);
  Bound accumulatedFrom(NodeId assign, NodeId value, const Query& query);
  Bound repetitions(NodeId node, NodeId since, int depth = 0);
  [[nodiscard]] bool outlivesRequests(NodeId allocation, NodeId addition) const;

  // loops.cpp
  Bound turnsWhile(NodeId loop, NodeId condition);
  Bound turnsUpTo(NodeId loop, NodeId counter, NodeId limit);

  const Analysis& analysis_;
  const Code& code_;
  const Program& program_;
  Memo memo_;
  link::Lists<EdgeId> edges_;  // the lists that Size::calls points into
  std::unordered_map<uint64_t, Field, link::MixedHash> fields_;
  std::unordered_map<FunctionId, std::vector<EdgeId>> callers_;
  tsl::robin_map<NodeId, bool> isLongLived_;            // by store
  std::unordered_map<NodeId, std::string> tableNames_;  // by call
  Middleware middleware_;
  std::vector<Table> tables_;
  int depth_ = 0;
  Allowance allowance_;
};

// The part of some serialised data that a query asks for. Any field or element can be nearly all of it.
Bound fromBytes(const Bound& bytes, Shape shape, const Query& query);

// Whether the node is a Symbol with an object: a field of a C or C++ object.
inline bool isField(const Program& program, NodeId node) {
  return program.is(node, Kind::Variable) && Member(program, node).object != kNone;
}

// The value that a counter is given before its loop, or kNone.
NodeId startOf(const Program& program, NodeId loop, NodeId counter);
// The assignment in a loop's step or body that moves this variable on, or kNone.
NodeId stepOf(const Program& program, NodeId loop, NodeId counter);

}  // namespace stallcheck::summaries
