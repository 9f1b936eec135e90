#include "analysis/query_chain.h"

#include <algorithm>

#include "analysis/query_text.h"

namespace stallcheck::analysis {
namespace {

using models::Clause;

constexpr int kMaxChainDepth = 8;
constexpr int kMaxLinks = 256;

class ChainReader {
 public:
  explicit ChainReader(const Code& code) : code_(code), program_(code.program), values_(code.values) {}

  [[nodiscard]] NodeId read(NodeId link) const {
    link = endOfChain(program_, link);
    int links = kMaxLinks;
    NodeId aggregate = kNone;
    for (; program_.isCall(link); link = values_.resolve(Call(program_, link).receiver)) {
      const Call call(program_, link);
      const Clause clause = clauseOf(link);
      if (clause == Clause::Group || --links < 0) return kNone;
      if (clause == Clause::Pipeline) return ofPipeline(call.arguments.at(0));
      if (clause == Clause::Select && anyAggregate(call.arguments, 0)) aggregate = link;
    }
    return aggregate;
  }

 private:
  [[nodiscard]] Clause clauseOf(NodeId node) const {
    const models::Api* api = program_.isCall(node) ? code_.graph.apiAt(node) : nullptr;
    return api != nullptr ? api->clause : Clause::None;
  }

  [[nodiscard]] bool anyAggregate(link::Siblings columns, int depth) const {
    for (const NodeId column : columns) {
      if (isAggregate(column, depth + 1)) return true;
    }
    return false;
  }

  // With no grouping, SQL allows an aggregate only beside others.
  [[nodiscard]] bool isAggregate(NodeId column, int depth) const {
    column = values_.resolve(column);
    if (column == kNone || depth > kMaxChainDepth) return false;
    if (program_.is(column, Kind::Object) || program_.is(column, Kind::Array) || program_.is(column, Kind::Property))
      return anyAggregate(program_.children(column), depth);
    if (program_.is(column, Kind::Function))
      return std::ranges::any_of(program_.returns(program_[column].defined()),
                                 [&](NodeId result) { return isAggregate(result, depth + 1); });
    const Clause clause = clauseOf(column);
    if (clause != Clause::None) return clause == Clause::Aggregate;
    if (isAggregateSql(textWithGaps(values_, column))) return true;
    // A name or a cast is put on the column by a method.
    return program_.is(column, Kind::Call) && isAggregate(Call(program_, column).receiver, depth + 1);
  }

  [[nodiscard]] NodeId ofPipeline(NodeId stages) const {
    NodeId rows = kNone;
    stages = values_.resolve(stages);
    if (!program_.is(stages, Kind::Array)) return rows;
    for (const NodeId stage : program_.children(stages)) {
      const auto has = [&](std::string_view name) { return values_.property(stage, name) != kNone; };
      const NodeId group = values_.property(values_.property(stage, "$group"), "_id");
      const bool isOneGroup = program_.is(group, Kind::Null) || !values_.text(group).value_or("$").starts_with('$');
      if (isOneGroup || has("$count")) rows = stage;
      if (has("$unwind") || has("$unionWith")) rows = kNone;
    }
    return rows;
  }

  const Code& code_;
  const Program& program_;
  const link::Values& values_;
};

}  // namespace

NodeId foldingClause(const Code& code, NodeId query) { return ChainReader(code).read(query); }

}  // namespace stallcheck::analysis
