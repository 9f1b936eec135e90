#include "analysis/stored_files.h"

#include <algorithm>

namespace stallcheck::analysis {
namespace {

constexpr int kMaxPathSteps = 120;
// Whether the function reads the same path and adds to some collection before this write.
bool extendsWhatItRead(const Code& code, NodeId write, NodeId path) {
  bool hasRead = false;
  return code.program.anyOwn(code.program.functionAt(write).body, [&](NodeId node) {
    const models::Api* api = node < write ? code.graph.apiAt(node) : nullptr;
    if (api == nullptr) return false;
    hasRead |= api->data && code.program.samePlace(Call(code.program, node).plain(api->data->from), path);
    return hasRead && api->adds;
  });
}

enum KeyKind : uint32_t { Text = 1, Place, Field, Helper };

}  // namespace

StoredFiles::StoredFiles(const Code& code, const Contexts& contexts)
    : code_(code), program_(code.program), contexts_(contexts) {
  for (const link::ApiUse& use : code.graph.uses()) {
    const bool writesFile = use.api->writes && (use.api->blocks || use.api->pool != models::Pool::None);
    if (!writesFile || !program_.isCall(use.node) || !contexts.serves(use.node)) continue;
    const Call call(program_, use.node);
    Parts parts;
    collect(call.plain(use.api->writes->to), true, parts);
    const bool appends = code.values.library[use.path].name.find("append") != std::string::npos ||
                         extendsWhatItRead(code, use.node, call.plain(use.api->writes->to));
    writes_.push_back(
        {use.node, call.plain(use.api->writes->from), appends, parts.fixedName != 0, std::move(parts.keys)});
  }
}

void StoredFiles::collectVariable(NodeId node, bool isLast, Parts& parts) const {
  const link::Variable& variable = program_.variable(program_[node].variable());
  if (program_.text(variable.name) == "__dirname") {
    parts.isShipped = true;
    return;
  }
  if (const NodeId parameter = program_.parameterRead(node); parameter != kNone) {
    parts.fromRequest |= code_.linked.receives.contains(parameter);
    for (const EdgeId edge : code_.graph.into(variable.function)) {
      if (contexts_.serves(edge))
        collect(code_.graph.argument(code_.graph[edge], program_.positionOf(parameter)), isLast, parts);
    }
    return;
  }
  const bool lasts = variable.function == kNone || program_.function(variable.function).parent == kNone;
  const NodeId value = program_.soleValue(node);
  if (lasts && value == kNone) parts.keys.push_back(link::pairKey(Place, program_[node].name()));
  if (lasts && value == kNone && isLast) parts.fixedName = parts.keys.back();
  collect(value, isLast, parts);
}

void StoredFiles::collectCall(NodeId node, bool isLast, Parts& parts) const {
  const Call call(program_, node);
  for (const NodeId argument : call.arguments) collect(argument, isLast && argument == call.arguments.last(), parts);
  if (code_.graph.apiAt(node) != nullptr && call.receiver != kNone && code_.values.objects(call.receiver).empty())
    collect(call.receiver, false, parts);
  for (const FunctionId helper : code_.values.functions(call.callee)) {
    parts.keys.push_back(link::pairKey(Helper, helper));
    for (const NodeId value : program_.returns(helper)) collect(value, isLast, parts);
  }
}

void StoredFiles::collect(NodeId node, bool isLast, Parts& parts) const {
  node = program_.unwrap(node);
  if (node == kNone || ++parts.steps > kMaxPathSteps) return;
  switch (program_[node].kind) {
    case Kind::String: {
      const std::string_view text = program_.textOf(node);
      // Separators and extensions are in every path.
      if (text.size() < 3 || (text.starts_with('.') && text.find('/') == std::string_view::npos)) return;
      parts.keys.push_back(link::pairKey(Text, program_[node].name()));
      if (isLast) parts.fixedName = parts.keys.back();
      return;
    }
    case Kind::Global:
      parts.isShipped |= program_.textOf(node) == "__dirname" || program_.textOf(node) == "import.meta";
      return;
    case Kind::Variable:
      return collectVariable(node, isLast, parts);
    case Kind::Member:
      if (const NodeId value = code_.values.resolve(node); value != node) return collect(value, isLast, parts);
      if (!isLast || program_.is(Member(program_, node).object, Kind::This))
        parts.keys.push_back(link::pairKey(Field, program_[node].name()));
      if (isLast && program_.is(Member(program_, node).object, Kind::This)) parts.fixedName = parts.keys.back();
      for (const ObjectId object : code_.values.objects(program_.rootOf(node))) {
        const models::PathId path = code_.values.heap[object].path;
        parts.fromRequest |= path != models::kNoPath && code_.values.heap[object].site == kNone &&
                             program_.parameterRead(program_.rootOf(node)) != kNone;
      }
      if (program_.parameterRead(program_.rootOf(node)) != kNone) collect(program_.rootOf(node), false, parts);
      return;
    case Kind::Call:
    case Kind::New:
      return collectCall(node, isLast, parts);
    case Kind::Binary:
    case Kind::Template:
    case Kind::If:
      for (const NodeId part : program_.children(node))
        collect(part, isLast && program_[part].after == program_[node].after, parts);
      return;
    default:
      return;
  }
}

StoredFiles::Match StoredFiles::match(NodeId path, bool isFolder) const {
  Parts parts;
  collect(path, !isFolder, parts);
  const bool isOneFile = !isFolder && parts.fixedName != 0;
  Match found{.namedByRequest = parts.fromRequest && !parts.isShipped && !isOneFile};
  for (const Write& write : writes_) {
    const auto isWritten = [&](uint64_t key) { return std::ranges::find(write.parts, key) != write.parts.end(); };
    if (isOneFile ? isWritten(parts.fixedName) : !write.hasFixedName && std::ranges::any_of(parts.keys, isWritten))
      found.writes.push_back(&write);
  }
  return found;
}

}  // namespace stallcheck::analysis
