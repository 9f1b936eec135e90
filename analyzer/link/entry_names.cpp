#include "link/entry_names.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace stallcheck::link {
namespace {

std::string upper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return result;
}

// Drops the doubled spaces and slashes that empty placeholders leave.
std::string tidy(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const char last = result.empty() ? ' ' : result.back();
    if (letter != last || (letter != ' ' && letter != '/')) result += letter;
  }
  while (result.ends_with(' ') || (result.ends_with('/') && !result.ends_with(" /") && result.size() > 1))
    result.pop_back();
  return result;
}

std::string_view calleeName(const Program& program, NodeId callee) {
  if (program.is(callee, Kind::Variable)) return program.text(program.variable(program[callee].value).name);
  return program.is(callee, Kind::Member) || program.is(callee, Kind::Global) ? program.textOf(callee) : "";
}

}  // namespace

EntryNames::EntryNames(const Values& values, const CallGraph& graph) : values_(values), program_(values.program) {
  for (const ApiUse& use : graph.uses()) {
    if (!use.api->mounts || !program_.isCall(use.node)) continue;
    const Call call(program_, use.node);
    const Mount mount{call.receiver, values.text(values.expression(call, use.api->mounts->key)).value_or("")};
    for (const models::Operand& operand : use.api->mounts->from) {
      for (const ObjectId child : values.objects(call, operand)) {
        if (values.heap[child].kind != Object::Kind::Library || values.heap[child].site == kNone) continue;
        const auto [known, added] = mounts_.try_emplace(child, mount);
        if (!added && known->second.prefix != mount.prefix) known.value().ambiguous = true;
      }
    }
  }
  for (const NodeId node : program_.all(Kind::Decorate)) {
    const models::Api* api = program_.is(node + 1, Kind::Call) ? values.decorator(node) : nullptr;
    if (api == nullptr || !api->decorates || api->decorates->prefix.empty()) continue;
    const Call call(program_, node + 1);
    for (const models::Operand& operand : api->decorates->prefix) {
      if (const auto text = values.text(values.expression(call, operand)))
        classPrefixes_[program_[program_.second(node)].value] = *text;
    }
  }
}

std::string EntryNames::prefixOf(NodeId router, int depth) const {
  for (const ObjectId object : values_.objects(router)) {
    const auto mount = mounts_.find(object);
    if (mount == mounts_.end() || mount->second.ambiguous || depth == 8) continue;
    return prefixOf(mount->second.parent, depth + 1) + mount->second.prefix;
  }
  return "";
}

std::string EntryNames::placeholder(std::string_view key, const Subject& subject) const {
  if (key == "NAME") return upper(subject.name);
  if (key == "name") return std::string(subject.name);
  if (key == "function") return std::string(program_.text(program_.function(subject.function).name));
  if (key == "file") return std::string(subject.file);
  if (key == "class") return subject.classPrefix;
  if (subject.call == nullptr) return "";
  if (key == "key") {
    const NodeId holder = program_.consumer(subject.call->node);
    return program_.is(holder, Kind::Property) ? std::string(program_.textOf(holder)) : "";
  }
  NodeId node = kNone;
  try {
    std::string_view type;
    node = values_.expression(*subject.call, models::parseOperand(key, type));
  } catch (const std::invalid_argument&) {
    return "{" + std::string(key) + "}";
  }
  // As in `app.route('/a').get(f).post(g)`: the text is an argument further up the chain.
  for (; key == "this" && program_.is(node, Kind::Call); node = Call(program_, node).receiver) {
    if (const auto text = values_.text(Call(program_, node).arguments.at(0))) return *text;
  }
  if (const NodeId list = values_.resolve(node); program_.is(list, Kind::Array)) node = program_.child(list, 0);
  if (const std::optional<std::string> text = values_.text(node)) return *text;
  if (!program_.is(node, Kind::Template))
    return program_.is(node, Kind::Regex) ? std::string(program_.textOf(node)) : "";
  std::string text;
  for (const NodeId part : program_.children(node)) text += values_.text(part).value_or("…");
  return text;
}

std::string EntryNames::fill(std::string_view pattern, const Subject& subject) const {
  std::string name;
  while (true) {
    const size_t open = pattern.find('{');
    const size_t close = pattern.find('}', open);
    name += pattern.substr(0, close == std::string_view::npos ? close : open);
    if (close == std::string_view::npos) return name;
    name += placeholder(pattern.substr(open + 1, close - open - 1), subject);
    pattern.remove_prefix(close + 1);
  }
}

std::string EntryNames::registered(const Call& call, const models::Callback& model, FunctionId function) const {
  const std::string_view pattern = model.name.empty() ? "{name} {function}" : std::string_view(model.name);
  std::string name = fill(
      pattern, {&call, function, calleeName(program_, call.callee), program_.units()[program_.fileOf(call.node)].path});
  if (const size_t path = name.find(" /"); path != std::string::npos) name.insert(path + 1, prefixOf(call.receiver));
  return tidy(name);
}

std::string EntryNames::unregistered(const Unregistered& entry) const {
  const FileId file = entry.exportedFrom != kNone ? entry.exportedFrom : program_.function(entry.function).file;
  Subject subject{nullptr, entry.function, program_.text(entry.exportName), program_.units()[file].path};
  std::optional<Call> call;
  if (entry.decoration != kNone) {
    if (program_.is(entry.decoration + 1, Kind::Call)) subject.call = &call.emplace(program_, entry.decoration + 1);
    subject.name = calleeName(program_, call ? call->callee : entry.decoration + 1);
    const auto prefix = classPrefixes_.find(program_[program_.second(entry.decoration)].value);
    if (prefix != classPrefixes_.end()) subject.classPrefix = prefix->second;
  }
  return tidy(fill(entry.handler->name.empty() ? "{function}" : std::string_view(entry.handler->name), subject));
}

}  // namespace stallcheck::link
