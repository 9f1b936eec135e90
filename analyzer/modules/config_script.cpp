#include "modules/config_script.h"

#include <algorithm>

#include "js/lower.h"
#include "support/parallel.h"

namespace stallcheck::modules {

using ir::Kind;

class ConfigScript::Evaluator {
 public:
  explicit Evaluator(const ir::Module& script)
      : script_(script), nodes_(script.nodes), initialisers_(script.variables.size(), ir::kNone) {
    for (uint32_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].kind == Kind::Assign && nodes_[node + 1].kind == Kind::Variable)
        initialisers_[nodes_[node + 1].value] = nodes_[node + 1].after;
    }
  }

  Json valueOf(uint32_t node, size_t depth = 0) {
    if (node == ir::kNone || depth > kMaxDepth || ++steps_ > kMaxSteps) return {};
    const ir::Node& at = nodes_[node];
    switch (at.kind) {
      case Kind::String:
        return text(std::string(script_.text(at.value)));
      case Kind::Variable:
        return valueOf(initialisers_[at.value], depth + 1);
      case Kind::Typed:
      case Kind::Property:
      case Kind::Spread:
        return valueOf(node + 1, depth + 1);
      case Kind::Member:
        return member(valueOf(node + 1, depth + 1), script_.text(at.value));
      case Kind::Array:
        return {.kind = Json::Kind::Array, .children = valuesFrom(node + 1, at.after, depth)};
      case Kind::Object:
        return object(node, depth);
      case Kind::Call:
      case Kind::New:
        return call(valuesFrom(nodes_[node + 1].after, at.after, depth));
      case Kind::Binary:
      case Kind::Template:
        return at.kind == Kind::Template || at.op == ir::Op::Add ? concatenation(valuesFrom(node + 1, at.after, depth))
                                                                 : Json{};
      default:
        return {};
    }
  }

  std::vector<Json> valuesFrom(uint32_t first, uint32_t end, size_t depth) {
    std::vector<Json> values;
    for (uint32_t node = first; node < end; node = nodes_[node].after) values.push_back(valueOf(node, depth + 1));
    return values;
  }

 private:
  static constexpr size_t kMaxDepth = 50;
  static constexpr size_t kMaxSteps = 20'000;
  static constexpr size_t kLongestPath = 4096;

  static Json text(std::string value) {
    return value.size() > kLongestPath ? Json{} : Json{.kind = Json::Kind::String, .text = std::move(value)};
  }

  // Of a string, it is a URL's `pathname` or the like.
  static Json member(Json owner, std::string_view name) {
    return owner.kind == Json::Kind::String ? std::move(owner) : Json(owner[name]);
  }

  Json object(uint32_t node, size_t depth) {
    Json result{.kind = Json::Kind::Object};
    for (uint32_t child = node + 1; child < nodes_[node].after; child = nodes_[child].after) {
      Json value = valueOf(child, depth + 1);
      if (nodes_[child].kind == Kind::Property) {
        result.children.emplace_back(std::move(value)).key = script_.text(nodes_[child].value);
      } else {
        std::ranges::move(value.children, std::back_inserter(result.children));
      }
    }
    return result;
  }

  // A call is taken to pass an object through, as `defineConfig` does, or else to join a path.
  static Json call(std::vector<Json> arguments) {
    std::string path;
    for (Json& argument : arguments) {
      if (argument.kind == Json::Kind::Object) return std::move(argument);
      if (argument.kind == Json::Kind::String) path += "/" + argument.text;
    }
    return path.empty() ? Json{} : text("." + path);
  }

  // What is not known stands for the script's folder.
  static Json concatenation(const std::vector<Json>& parts) {
    std::string path;
    for (const Json& part : parts) path += part.kind == Json::Kind::String ? part.text : ".";
    return text(std::move(path));
  }

  const ir::Module& script_;
  const std::vector<ir::Node>& nodes_;
  std::vector<uint32_t> initialisers_;  // by variable
  size_t steps_ = 0;
};

ConfigScript::ConfigScript(std::string_view path, std::string_view text) {
  onLargeStack([&] { script_ = js::lower(path, text); });
}

Json ConfigScript::exported() const {
  const std::vector<ir::Node>& nodes = script_.nodes;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].kind != Kind::Assign) continue;
    const ir::Node& target = nodes[node + 1];
    const bool isDefault = target.kind == Kind::Member && script_.text(target.value) == "default";
    if (nodes[node + (isDefault ? 2 : 1)].kind == Kind::Exports) return Evaluator(script_).valueOf(target.after);
  }
  return {};
}

std::vector<Json> ConfigScript::callsOf(std::string_view method) const {
  const std::vector<ir::Node>& nodes = script_.nodes;
  Evaluator evaluator(script_);
  std::vector<Json> calls;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].kind != Kind::Call) continue;
    const ir::Node& callee = nodes[node + 1];
    if (callee.kind == Kind::Member && script_.text(callee.value) == method)
      calls.push_back(
          {.kind = Json::Kind::Array, .children = evaluator.valuesFrom(callee.after, nodes[node].after, 0)});
  }
  return calls;
}

}  // namespace stallcheck::modules
