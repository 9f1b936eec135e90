#include "link/entry_names.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace stallcheck::link {
namespace {

// The URL that a file stands for: below `app`, `src/app/(shop)/items/[id]/route.ts` is `/items/[id]`.
std::string routeOf(std::string_view file, std::string_view folder) {
  std::string path = "/" + std::string(file.substr(0, file.rfind('.')));
  const size_t start = path.rfind("/" + std::string(folder) + "/");
  if (start != std::string::npos) path.erase(0, start + folder.size() + 1);
  const std::string_view last = std::string_view(path).substr(path.rfind('/') + 1);
  const bool namesItsRole = folder == "app" || last.starts_with('+');
  if (namesItsRole || last == "index") path.erase(path.rfind('/') + 1);
  for (size_t group = path.find("/("); group != std::string::npos; group = path.find("/("))
    path.erase(group, path.find('/', group + 1) - group);
  return path;
}

}  // namespace

std::string upper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return result;
}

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

std::string methodName(const Program& program, FunctionId function) {
  const std::string name(program.text(program.function(function).name));
  const NodeId property = program[program.function(function).node].parent;
  const NodeId owner = program.is(property, Kind::Property) ? program[property].parent : kNone;
  return program.is(owner, Kind::Class) ? std::string(program.textOf(owner)) + "." + name : name;
}

EntryNames::EntryNames(const Values& values, const CallGraph& graph)
    : values_(values), program_(values.program), graph_(graph), prefixes_(values, graph) {
  for (const NodeId node : program_.all(Kind::Decorate)) {
    const models::Api* api =
        program_.is(Decorate(program_, node).decorator, Kind::Call) ? values.decorator(node) : nullptr;
    if (api == nullptr || api->decorates.empty()) continue;
    const Call call(program_, Decorate(program_, node).decorator);
    for (const models::Operand& operand : api->decorates[0].prefix) {
      if (const auto text = values.text(values.expression(call, operand)))
        classPrefixes_[program_[Decorate(program_, node).target].variable()] = *text;
    }
  }
}

bool EntryNames::holds(NodeId value, FunctionId function, int depth) const {
  if (std::ranges::binary_search(values_.functions(value), function)) return true;
  value = values_.resolve(value);
  if (depth == 0 || (!program_.is(value, Kind::Object) && !program_.is(value, Kind::Array))) return false;
  for (const NodeId part : program_.children(value)) {
    if (holds(program_.is(part, Kind::Property) ? Property(program_, part).value : part, function, depth - 1))
      return true;
  }
  return false;
}

// `arg0[].path` in a list of routes is the path of the route that holds this handler.
NodeId EntryNames::besideHandler(models::Operand operand, const Subject& subject) const {
  const std::string field = operand.steps.back().field;
  operand.steps.pop_back();
  for (const ObjectId object : values_.objects(*subject.call, operand)) {
    const NodeId route = values_.heap[object].site;
    if (program_.is(route, Kind::Object) && holds(route, subject.function, 4)) return values_.property(route, field);
  }
  return kNone;
}

std::string EntryNames::placeholder(std::string_view key, const Subject& subject) const {
  if (key == "NAME") return upper(subject.name);
  if (key == "name") return std::string(subject.name);
  if (key == "function") return std::string(program_.text(program_.function(subject.function).name));
  if (key == "file") return std::string(subject.file);
  if (key == "method") return methodName(program_, subject.function);
  if (key.starts_with("route:")) return routeOf(subject.file, key.substr(key.find(':') + 1));
  if (key == "class") return subject.classPrefix;
  if (subject.call == nullptr) return "";
  if (key == "key") {
    const NodeId holder = program_.consumer(subject.call->node);
    return program_.is(holder, Kind::Property) ? std::string(program_.textOf(holder)) : "";
  }
  NodeId node = kNone;
  try {
    std::string_view type;
    const models::Operand operand = models::parseOperand(key, type);
    node = key.find("[].") == std::string_view::npos ? values_.expression(*subject.call, operand)
                                                     : besideHandler(operand, subject);
    if (node == kNone && operand.steps.size() == 1 && !operand.steps[0].field.empty())
      node = subject.stack->property(subject.call->base(operand), operand.steps[0].field);
  } catch (const std::invalid_argument&) {
    return "{" + std::string(key) + "}";
  }
  // As in `app.route('/a').get(f).post(g)`: the text is an argument further up the chain.
  for (; key == "this" && program_.is(node, Kind::Call); node = Call(program_, node).receiver) {
    if (const auto text = values_.text(Call(program_, node).arguments.at(0))) return *text;
  }
  if (!values_.functions(node).empty()) return "";
  node = subject.stack->follow(node);
  if (const NodeId list = values_.resolve(node); program_.is(list, Kind::Array)) node = program_.firstChild(list);
  if (program_.is(node, Kind::Regex)) return std::string(program_.textOf(node));
  return subject.stack->text(node).value_or("");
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

std::string EntryNames::registered(const Call& call, const models::Callback& model, FunctionId function,
                                   CallStack& stack) const {
  const std::string_view pattern = model.name.empty() ? "{name} {function}" : std::string_view(model.name);
  const NodeId callee = program_.unwrap(call.callee);
  const std::string method = program_.is(callee, Kind::Index)
                                 ? stack.text(Subscript(program_, callee).key).value_or("any")
                             : program_.isCall(callee) ? ""
                                                       : std::string(program_.lastName(callee));
  std::string name =
      fill(pattern, {&call, function, method, program_.units()[program_.fileOf(call.node)].path, "", &stack});
  const NodeId router = program_.is(call.receiver, Kind::Variable) ? stack.follow(call.receiver) : call.receiver;
  // A route's path may be empty, or leave its first slash to the prefix.
  if (model.entry == "http" && pattern == "{NAME} {arg0}") {
    const std::optional<std::string> path = stack.text(call.arguments.at(0));
    if (path && (path->empty() || std::isalnum(static_cast<unsigned char>(path->front())) != 0))
      name.insert(name.find(' ') + 1, "/");
  }
  if (const size_t path = name.find(" /"); path != std::string::npos)
    name.insert(path + 1, prefixes_.of(stack.calls.empty() ? call.receiver : router, stack.site(call.node)));
  return tidy(name);
}

std::string EntryNames::unregistered(const Unregistered& entry) const {
  const FileId file = entry.exportedFrom != kNone ? entry.exportedFrom : program_.function(entry.function).file;
  Subject subject{nullptr, entry.function, program_.text(entry.exportName), program_.units()[file].path};
  CallStack stack(values_, graph_);
  subject.stack = &stack;
  std::optional<Call> call;
  if (entry.decoration != kNone) {
    if (program_.is(Decorate(program_, entry.decoration).decorator, Kind::Call))
      subject.call = &call.emplace(program_, Decorate(program_, entry.decoration).decorator);
    subject.name = program_.lastName(Decorate(program_, entry.decoration).decorator);
    const auto prefix = classPrefixes_.find(program_[Decorate(program_, entry.decoration).target].variable());
    if (prefix != classPrefixes_.end()) subject.classPrefix = prefix->second;
  }
  return tidy(fill(entry.handler->name.empty() ? "{function}" : std::string_view(entry.handler->name), subject));
}

}  // namespace stallcheck::link
