#include "analysis/schemas.h"

namespace stallcheck::analysis {
namespace {

constexpr int kMaxSchemaDepth = 48;

bool isOrExtends(const link::Values& values, NodeId type, NodeId base) {
  std::vector<ObjectId> classes;
  for (const ObjectId object : values.objects(type)) classes.push_back(object);
  for (size_t next = 0; next < classes.size() && next < kMaxSchemaDepth; ++next) {
    for (const ObjectId wanted : values.objects(base)) {
      if (wanted == classes[next]) return true;
    }
    for (const ObjectId parent : values.heap.bases(classes[next])) classes.push_back(parent);
  }
  return false;
}

}  // namespace

Schemas::Schemas(const Code& code) : code_(code), program_(code.program) {
  link::Index<NodeId>::Pairs pairs;
  for (const NodeId node : program_.all(Kind::Decorate)) {
    const models::Api* api = program_[node].name() == kNone ? nullptr : code.values.decorator(node);
    if (api != nullptr && api->schema && !api->schema->max.empty()) pairs.emplace_back(program_[node].name(), node);
  }
  if (!pairs.empty()) decorations_ = link::Index<NodeId>(program_.nameCount(), pairs);
}

NodeId Schemas::bound(NodeId schema, Steps steps, int depth) const {
  schema = code_.values.resolve(schema);
  if (depth == kMaxSchemaDepth) return kNone;
  if (program_.is(schema, Kind::Object)) return boundOfLiteral(schema, steps, depth + 1);
  if (program_.isCall(schema)) return boundOfCall(schema, steps, depth + 1);
  if (!program_.is(schema, Kind::Array)) return kNone;
  for (const NodeId part : program_.children(schema)) {
    if (const NodeId found = bound(part, steps, depth + 1); found != kNone) return found;
  }
  return kNone;
}

NodeId Schemas::boundOfLiteral(NodeId schema, Steps steps, int depth) const {
  const link::Values& values = code_.values;
  if (steps.empty()) {
    for (const char* key : {"maxItems", "maxLength", "maximum", "exclusiveMaximum", "maxProperties"}) {
      if (const NodeId found = values.property(schema, key); found != kNone) return found;
    }
    return kNone;
  }
  if (!Steps::isField(steps.top())) return bound(values.property(schema, "items"), steps.pop(), depth);
  const NodeId properties = values.property(schema, "properties");
  const std::string_view name = program_.text(steps.field());
  NodeId field = values.property(properties != kNone ? properties : schema, name);
  if (field == kNone && name == "query") field = values.property(schema, "querystring");
  return bound(field, steps.pop(), depth);
}

NodeId Schemas::boundOfCall(NodeId node, Steps steps, int depth) const {
  const Call call(program_, node);
  if (const models::Api* api = code_.graph.apiAt(node); api != nullptr && api->schema) {
    const auto within = [&](const models::Operands& operands, Steps rest) -> NodeId {
      for (const models::Operand& operand : operands) {
        if (const NodeId found = bound(code_.values.expression(call, operand), rest, depth); found != kNone)
          return found;
      }
      return kNone;
    };
    NodeId found = within(api->schema->wraps, steps);
    if (found == kNone && steps.empty()) found = code_.values.expression(call, api->schema->max);
    if (found == kNone && !steps.empty())
      found =
          Steps::isField(steps.top()) ? within(api->schema->fields, steps) : within(api->schema->items, steps.pop());
    if (found != kNone) return found;
  }
  // A project's own `validate(schema)` middleware.
  if (call.receiver == kNone && code_.graph.apiAt(node) == nullptr) return bound(call.arguments.at(0), steps, depth);
  return bound(call.receiver, steps, depth);
}

NodeId Schemas::boundBefore(NodeId check, bool always) const {
  const auto stops = [&](NodeId call) {
    const models::Api* api = program_.isCall(call) ? code_.graph.apiAt(call) : nullptr;
    return api != nullptr && api->schema && api->schema->stops;
  };
  NodeId link = Call(program_, check).receiver;
  for (int depth = 0; always && !stops(link) && link != kNone; ++depth) {
    link = code_.values.resolve(link);
    if (!stops(link)) link = program_.isCall(link) && depth < kMaxSchemaDepth ? Call(program_, link).receiver : kNone;
  }
  if (const NodeId found = bound(link, {}); found != kNone) return found;
  // As in `first.pipe(second)`, where the check is part of the second.
  const NodeId outer = program_[endOfChain(program_, check)].parent;
  return stops(outer) ? bound(Call(program_, outer).receiver, {}) : kNone;
}

NodeId Schemas::boundOfType(NodeId type, Steps steps) const {
  if (steps.empty() || !Steps::isField(steps.top()) || !steps.pop().empty() || program_[type].op != Op::NamedType)
    return kNone;
  for (const NodeId decoration : decorations_[steps.top()]) {
    if (!program_.is(Decorate(program_, decoration).decorator, Kind::Call) ||
        !isOrExtends(code_.values, NamedType(program_, type).name, Decorate(program_, decoration).target))
      continue;
    return code_.values.expression(Call(program_, Decorate(program_, decoration).decorator),
                                   code_.values.decorator(decoration)->schema->max);
  }
  return kNone;
}

}  // namespace stallcheck::analysis
