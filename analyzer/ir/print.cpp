#include "ir/print.h"

#include "ir/imports.h"

#include <fmt/format.h>

#include <array>
#include <iterator>
#include <span>
#include <unordered_map>

namespace stallcheck::ir {
namespace {

constexpr auto kKindNames = std::to_array<std::string_view>(
    {"Unknown",  "Null",   "Boolean",  "Number",    "String",    "Regex",   "Template", "Variable",
     "Global",   "Symbol", "Import",   "Exports",   "This",      "Super",   "Member",   "Index",
     "Call",     "New",    "Function", "Parameter", "Class",     "Object",  "Array",    "Property",
     "Computed", "Spread", "Assign",   "Binary",    "Unary",     "Await",   "Yield",    "Typed",
     "Type",     "Block",  "If",       "Switch",    "Case",      "Loop",    "ForEach",  "Try",
     "Return",   "Throw",  "Break",    "Continue",  "ExportAll", "Decorate"});
static_assert(kKindNames.size() == static_cast<size_t>(Kind::Decorate) + 1);

constexpr auto kOpNames = std::to_array<std::string_view>(
    {"",  "+",  "-",      "*",    "/",      "%",     "**",   "<<",   ">>",     "&",    "|",          "^",
     "<", "<=", ">",      ">=",   "==",     "!=",    "&&",   "||",   "??",     "in",   "instanceof", "!",
     "-", "+",  "typeof", "void", "delete", "named", "list", "text", "number", "union"});
static_assert(kOpNames.size() == static_cast<size_t>(Op::UnionType) + 1);

constexpr auto kFlagNames =
    std::to_array<std::string_view>({"declaration", "rest", "static", "getter", "setter", "interface", "keys", "awaits",
                                     "bodyFirst", "far", "dynamic", "typeOnly", "once", "overrides", "inPlace"});
constexpr auto kFunctionFlagNames =
    std::to_array<std::string_view>({"async", "generator", "arrow", "constructor", "serverAction", "programStart"});

class Printer {
 public:
  Printer(const Module& module, PrintOptions options) : module_(module), options_(options) {
    std::unordered_map<uint32_t, uint32_t> uses;
    for (const Variable& variable : module.variables) namesakes_.push_back(uses[variable.name]++);
  }

  // A loop with its own stack, so that any thread can print the deepest tree.
  std::string run(uint32_t root) && {
    std::vector<const Node*> open;
    size_t indent = 0;
    for (uint32_t index = root; index < module_.nodes[root].after; ++index) {
      const Node& node = module_.nodes[index];
      if (!open.empty()) out_ += breaksLines(*open.back()) ? fmt::format("\n{:{}}", "", indent * 2) : " ";
      if (node.after == index + 1 && atom(node)) {
        span(node);
      } else {
        head(node);
        open.push_back(&node);
        indent += breaksLines(node) ? 1 : 0;
      }
      for (; !open.empty() && open.back()->after == index + 1; open.pop_back()) {
        indent -= breaksLines(*open.back()) ? 1 : 0;
        out_ += ')';
      }
    }
    return std::move(out_);
  }

 private:
  [[nodiscard]] bool breaksLines(const Node& node) const {
    return options_.indent && (node.kind == Kind::Block || node.kind == Kind::Class || node.kind == Kind::Switch);
  }

  bool atom(const Node& node) {
    switch (node.kind) {
      case Kind::Null:
        out_ += "null";
        return true;
      case Kind::Boolean:
        out_ += node.value == 0 ? "false" : "true";
        return true;
      case Kind::Number:
        out_ += fmt::to_string(module_.numbers[node.value]);
        return true;
      case Kind::String:
        quote(node.value);
        return true;
      case Kind::Variable:
        variable(node.value);
        return true;
      case Kind::Global:
        out_.append("$").append(module_.text(node.value));
        return true;
      case Kind::Exports:
        out_ += "exports";
        return true;
      case Kind::This:
        out_ += "this";
        return true;
      case Kind::Super:
        out_ += "super";
        return true;
      default:
        return false;
    }
  }

  void head(const Node& node) {
    out_.append("(").append(kKindNames.at(static_cast<size_t>(node.kind)));
    flags(node.kind == Kind::Import ? node.flags & ~kRequire : node.flags, kFlagNames);
    if (node.kind == Kind::Function) flags(module_.functions[node.value].flags, kFunctionFlagNames);
    span(node);
    if (node.op != Op::None) out_.append(" ").append(kOpNames.at(static_cast<size_t>(node.op)));
    const uint32_t value = node.kind == Kind::Function ? module_.functions[node.value].name : node.value;
    if (value == kNone) return;
    out_ += ' ';
    if (node.kind == Kind::Parameter) {
      variable(value);
    } else if (node.kind == Kind::Type) {
      out_ += fmt::to_string(value);
    } else {
      quote(value);
    }
  }

  void flags(uint32_t bits, std::span<const std::string_view> names) {
    for (size_t bit = 0; bits >> bit != 0; ++bit) {
      if ((bits >> bit & 1U) != 0) out_.append(":").append(bit < names.size() ? names[bit] : fmt::to_string(bit));
    }
  }

  void span(const Node& node) {
    if (options_.spans) fmt::format_to(std::back_inserter(out_), "@{}-{}", node.span.begin, node.span.end);
  }

  void quote(uint32_t text) { fmt::format_to(std::back_inserter(out_), "{:?}", module_.text(text)); }

  void variable(uint32_t index) {
    const uint32_t name = module_.variables[index].name;
    if (name == kNone) {
      out_ += fmt::format("%{}", namesakes_[index]);
      return;
    }
    out_ += module_.text(name);
    if (namesakes_[index] > 0) out_ += fmt::format("'{}", namesakes_[index]);
  }

  const Module& module_;
  PrintOptions options_;
  std::vector<uint32_t> namesakes_;  // for each variable, how many earlier ones have its name
  std::string out_;
};

}  // namespace

std::string print(const Module& module, uint32_t node, PrintOptions options) {
  return Printer(module, options).run(node);
}

}  // namespace stallcheck::ir
