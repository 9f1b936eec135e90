#include "analysis/per_item.h"

#include <algorithm>

#include "analysis/size.h"

namespace stallcheck::analysis {
namespace {

constexpr int kMaxItemSteps = 150;

class Tracer {
 public:
  Tracer(const Code& code, const Repeat& repeat) : code_(code), program_(code.program), repeat_(repeat) {}

  // `fields` are still to be taken from the value. `level` counts the calls of the chain that have been left.
  bool follows(NodeId node, Steps fields, size_t level) {
    node = program_.unwrap(node);
    if (node == kNone || --steps_ < 0) return false;
    const auto anyChild = [&](link::Siblings children) {
      for (const NodeId child : children) {
        if (follows(child, fields, level)) return true;
      }
      return false;
    };
    switch (program_[node].kind) {
      case Kind::Member:
        return follows(Member(program_, node).object, fields.push(program_[node].name()), level);
      case Kind::Index:
        return follows(Subscript(program_, node).object, {}, level) ||
               follows(Subscript(program_, node).key, {}, level);
      case Kind::Variable:
        return std::ranges::any_of(
                   program_.definitions(program_[node].variable()),
                   [&](NodeId definition) { return --steps_ > 0 && defines(definition, fields, level); }) ||
               follows(Member(program_, node).object, fields.push(program_.variable(program_[node].variable()).name),
                       level);
      case Kind::This: {
        const Edge* edge = entering(program_.thisOwner(program_[node].function), level);
        return edge != nullptr && edge->passesArguments && follows(Call(program_, edge->site).receiver, fields, level);
      }
      case Kind::Object:
        return !fields.empty() &&
               follows(code_.values.property(node, program_.text(fields.field())), fields.pop(), level);
      case Kind::Array:
        return program_.is(program_.firstChild(node), Kind::Spread) &&
               follows(program_.firstChild(node), fields, level);
      case Kind::If:
        return anyChild(program_.children(node).from(1));
      case Kind::Spread:
      case Kind::Binary:
      case Kind::Template:
        return anyChild(program_.children(node));
      case Kind::Call:
      case Kind::New:
        return results(Call(program_, node), level);
      default:
        return false;
    }
  }

 private:
  // The call of the chain that enters a function. It moves `level` past that call.
  const Edge* entering(FunctionId function, size_t& level) const {
    while (level < repeat_.chain.size()) {
      const Edge& edge = code_.graph[repeat_.chain[level++]];
      if (edge.callee == function) return &edge;
    }
    return nullptr;
  }

  bool defines(NodeId definition, Steps fields, size_t level) {
    if (definition == repeat_.loop) return true;
    if (program_.is(definition, Kind::Parameter)) return receives(definition, fields, level);
    // The cursor of a linked list is set just before its loop. It stands for the list, and its fields for an item's.
    if (program_[definition].after == repeat_.loop && program_.is(repeat_.loop, Kind::ForEach) && !fields.empty() &&
        program_.samePlace(Assign(program_, definition).value, ForEach(program_, repeat_.loop).collection))
      return true;
    if (!runsEachTurn(code_, repeat_, definition)) return false;
    if (program_.is(definition, Kind::ForEach)) return follows(ForEach(program_, definition).collection, {}, level);
    if (program_[definition].op == Op::None) return follows(Assign(program_, definition).value, fields, level);
    return program_.is(repeat_.loop, Kind::Loop) && program_.contains(Loop(program_, repeat_.loop).step, definition);
  }

  bool receives(NodeId parameter, Steps fields, size_t level) {
    const Edge* edge = entering(program_[parameter].function, level);
    const uint32_t position = program_.positionOf(parameter);
    if (edge == nullptr) return false;
    if (edge->passesArguments) return follows(code_.graph.argument(*edge, position), fields, level);
    if (edge->when != When::Each || position >= edge->model->params.size()) return false;
    // Besides the item and its index, a callback can get the whole collection or the result so far.
    const models::Operands& given = edge->model->params[position];
    if (!given.empty() && given[0].steps.empty()) return false;
    return edge->site == repeat_.loop || follows(Call(program_, edge->site).plain(edge->model->over), {}, level);
  }

  bool results(const Call& call, size_t level) {
    const models::Api* api = code_.graph.apiAt(call.node);
    // A list made from another is as much the item's as that one, whatever else the call is given.
    if (api != nullptr && api->makes && !api->makes->count.empty())
      return follows(call.base(api->makes->count[0]), {}, level);
    for (const NodeId argument : call.arguments) {
      if (follows(argument, {}, level)) return true;
    }
    return follows(call.receiver, {}, level);
  }

  const Code& code_;
  const Program& program_;
  const Repeat& repeat_;
  int steps_ = kMaxItemSteps;
};

}  // namespace

bool belongsToItem(const Code& code, const Repeat& repeat, NodeId node) {
  return Tracer(code, repeat).follows(node, {}, 0);
}

}  // namespace stallcheck::analysis
