#include "cxx_driver/merge.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "ir/builder.h"

namespace stallcheck::cxx_driver {
namespace {

using ir::Builder;
using ir::Kind;
using ir::kNone;

// Function 0 has no parameters, so its Block comes straight after it.
constexpr uint32_t kTopLevelBlock = 1;

bool holdsText(Kind kind) {
  return kind == Kind::String || kind == Kind::Regex || kind == Kind::Global || kind == Kind::Symbol ||
         kind == Kind::Member || kind == Kind::Property;
}

// Copies subtrees of one module into a builder, renumbering what they refer to.
class Copier {
 public:
  Copier(const ir::Module& from, Builder& to)
      : from_(from), to_(to), functions_(from.functions.size(), kNone), variables_(from.variables.size(), kNone) {
    functions_[0] = 0;
  }

  Builder::Ref copy(uint32_t index) {
    const ir::Node& node = from_.nodes[index];
    const Builder::Ref twin = to_.add(node.kind, node.span, valueOf(node));
    to_[twin].op = node.op;
    to_[twin].flags = node.flags;
    for (uint32_t child = index + 1; child < node.after; child = from_.nodes[child].after) {
      to_.append(twin, copy(child));
    }
    return twin;
  }

 private:
  uint32_t valueOf(const ir::Node& node) {
    if (holdsText(node.kind)) return text(node.value);
    if (node.kind == Kind::Number) return to_.addNumber(from_.numbers[node.value]);
    if (node.kind == Kind::Function) return function(node.value);
    if (node.kind == Kind::Variable || node.kind == Kind::Parameter) return variable(node.value);
    return node.value;
  }

  uint32_t text(uint32_t index) { return index == kNone ? kNone : to_.intern(from_.text(index)); }

  uint32_t function(uint32_t index) {
    const ir::Function& function = from_.functions[index];
    if (functions_[index] == kNone) functions_[index] = to_.addFunction(text(function.name), function.flags);
    return functions_[index];
  }

  uint32_t variable(uint32_t index) {
    const ir::Variable& variable = from_.variables[index];
    if (variables_[index] == kNone) {
      const uint32_t name = text(variable.name);
      variables_[index] = to_.addVariable(name, function(variable.function));
    }
    return variables_[index];
  }

  const ir::Module& from_;
  Builder& to_;
  std::vector<uint32_t> functions_;
  std::vector<uint32_t> variables_;
};

// A top-level statement assigns to a name. A virtual slot is assigned once for each override, so that name counts too.
std::pair<std::string_view, std::string_view> identityOf(const ir::Module& module, uint32_t statement) {
  const ir::Node& target = module.nodes[statement + 1];
  const ir::Node& value = module.nodes[target.after];
  return {module.text(target.value), value.kind == Kind::Symbol ? module.text(value.value) : ""};
}

}  // namespace

ir::Module merge(std::span<const ir::Module> versions) {
  const ir::Module& first = versions.front();
  Builder builder;
  const uint32_t topLevel = builder.addFunction(kNone, 0);
  const Builder::Ref block = builder.add(Kind::Block, first.nodes[kTopLevelBlock].span);
  ir::Module& merged = builder.module();
  merged.language = ir::Language::Cxx;

  // Units that set a table's macros differently give it different rows. The fullest version has the handlers.
  std::map<std::pair<std::string_view, std::string_view>, uint32_t> mostNodes;
  for (const ir::Module& version : versions) {
    for (uint32_t at = kTopLevelBlock + 1; at < version.nodes.size(); at = version.nodes[at].after) {
      uint32_t& most = mostNodes[identityOf(version, at)];
      most = std::max(most, version.nodes[at].after - at);
    }
  }
  for (const ir::Module& version : versions) {
    Copier copier(version, builder);
    for (uint32_t at = kTopLevelBlock + 1; at < version.nodes.size(); at = version.nodes[at].after) {
      const auto most = mostNodes.find(identityOf(version, at));
      if (most == mostNodes.end() || most->second != version.nodes[at].after - at) continue;
      mostNodes.erase(most);
      builder.append(block, copier.copy(at));
    }
    for (const ir::Comment& comment : version.comments) {
      if (std::ranges::count(merged.comments, comment.span, &ir::Comment::span) == 0)
        merged.comments.push_back(comment);
    }
    for (const ir::Problem& problem : version.problems) {
      if (std::ranges::count(merged.problems, problem.offset, &ir::Problem::offset) == 0) {
        merged.problems.push_back(problem);
      }
    }
  }
  std::ranges::sort(merged.comments, {}, [](const ir::Comment& comment) { return comment.span.begin; });
  const Builder::Ref root = builder.add(Kind::Function, first.nodes[0].span, topLevel, {block});
  return std::move(builder).finish(root);
}

}  // namespace stallcheck::cxx_driver
