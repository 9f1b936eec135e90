#include "analysis/wording.h"

#include <fmt/core.h>

#include <cmath>

namespace stallcheck::analysis {
namespace {

constexpr size_t kMaxSpelling = 48;
constexpr int kShapeNodes = 48;

std::string spellWithin(const Program& program, NodeId node, int depth) {
  node = program.unwrap(node);
  if (node == kNone || depth == 0) return "";
  const auto onObject = [&](std::string_view suffix, std::string_view alone) {
    const std::string object = spellWithin(program, program.firstChild(node), depth - 1);
    return object.empty() || object.size() + suffix.size() > kMaxSpelling ? std::string(alone)
                                                                          : object + std::string(suffix);
  };
  switch (program[node].kind) {
    case Kind::Variable: {
      const Name name = program.variable(program[node].variable()).name;
      // The TypeScript compiler calls the module `fs` `fs_1`.
      if (program.text(name).ends_with("_1") && program.is(program.soleValue(node), Kind::Import))
        return std::string(program.text(name).substr(0, program.text(name).size() - 2));
      return name != kNone ? std::string(program.text(name)) : spellWithin(program, program.soleValue(node), depth - 1);
    }
    case Kind::Global:
      return std::string(program.textOf(node));
    case Kind::This:
      return "this";
    case Kind::Member:
      return onObject(fmt::format(".{}", program.textOf(node)), program.textOf(node));
    case Kind::Index:
      return onObject("[…]", "");
    case Kind::Call:
      return onObject(CallSite(program, node).argument(0) == kNone ? "()" : "(…)", "");
    case Kind::Spread:
      return spellWithin(program, Unary(program, node).operand, depth - 1);
    case Kind::Binary:
      return program[node].op == Op::Or || program[node].op == Op::Nullish
                 ? spellWithin(program, Binary(program, node).left, depth - 1)
                 : "";
    default:
      return "";
  }
}

}  // namespace

std::string spell(const Program& program, NodeId node) { return spellWithin(program, node, 8); }

std::string quoted(const Program& program, NodeId node, std::string_view fallback) {
  const std::string text = spell(program, node);
  return text.empty() ? std::string(fallback) : "`" + text + "`";
}

std::string_view enclosingName(const Program& program, NodeId node) {
  for (FunctionId function = program[node].function; function != kNone; function = program.function(function).parent) {
    if (program.function(function).name != kNone) return program.text(program.function(function).name);
  }
  return "";
}

std::string shapeOf(const Program& program, NodeId node) {
  const bool isLoop = program.is(node, Kind::Loop) || program.is(node, Kind::ForEach);
  const NodeId end = isLoop ? program.children(node).last() : program[node].after;
  std::string shape;
  NodeId at = node;
  for (int count = 0; at < end && count < kShapeNodes; ++count) {
    const Kind kind = program[at].kind;
    const bool hasText = kind == Kind::Member || kind == Kind::Global || kind == Kind::String || kind == Kind::Regex ||
                         kind == Kind::Property;
    // Annotations come and go without changing what the code does.
    if (kind != Kind::Typed && kind != Kind::Type)
      shape += fmt::format("{}{} ", static_cast<int>(kind), hasText ? program.textOf(at).substr(0, 200) : "");
    at = kind == Kind::Function || kind == Kind::Type ? program[at].after : at.next();
  }
  return shape;
}

double rounded(double number) {
  if (!(number > 0) || std::isinf(number)) return number;
  const double unit = std::pow(10, std::floor(std::log10(number)) - 1);
  return unit >= 1 ? std::round(number / unit) * unit : std::round(number / unit) / std::round(1 / unit);
}

std::string countText(double number) {
  if (number >= 1e12) return fmt::format("{:.2g}", number);
  if (number >= 1e9) return fmt::format("{:g} billion", rounded(number) / 1e9);
  if (number >= 1e6) return fmt::format("{:g} million", rounded(number) / 1e6);
  const auto whole = static_cast<long>(std::llround(number));
  return whole >= 1000 ? fmt::format("{},{:03}", whole / 1000, whole % 1000) : fmt::format("{}", whole);
}

std::string bytesText(double bytes) {
  // Limits are set in powers of two, and people call them by the round number.
  const double step = std::fmod(bytes, 1024) == 0 && std::fmod(bytes, 1000 * 1000) != 0 ? 1024 : 1000;
  const char* const units[] = {"bytes", "kB", "MB", "GB"};
  size_t unit = 0;
  for (; bytes >= step && unit < 3; ++unit) bytes /= step;
  return fmt::format("{:g} {}", bytes == std::floor(bytes) ? bytes : rounded(bytes), units[unit]);
}

std::string nanosecondsText(double ns) {
  if (ns >= 1e6) return durationText(ns / 1e6);
  return ns >= 1000 ? fmt::format("{:g} µs", rounded(ns) / 1000) : fmt::format("{:g} ns", rounded(ns));
}

std::string durationText(double milliseconds) {
  if (milliseconds >= 3.6e6) return "over an hour";
  if (milliseconds < 0.01) return "0.01 ms";
  return milliseconds >= 1000 ? fmt::format("{:g} s", rounded(milliseconds) / 1000)
                              : fmt::format("{:g} ms", rounded(milliseconds));
}

}  // namespace stallcheck::analysis
