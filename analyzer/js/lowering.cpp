#include "js/lowering.h"

#include <fmt/core.h>

#include <algorithm>

#include "js/literals.h"

namespace stallcheck::js {

Lowering::Lowering(std::string_view text)
    : text_(text), hasPrivateHelpers_(text.find("PrivateField") != std::string_view::npos) {}

ir::Module Lowering::run(const Node& root) && {
  const Span whole{0, static_cast<uint32_t>(text_.size())};
  if (hasDirective(root, "use client")) out_.module().flags |= ir::kBrowser;
  out_.addFunction(kNone, hasDirective(root, "use server") ? ir::kServerAction : 0U);
  preamble_ = add(Kind::Block, {});
  block_ = add(Kind::Block, whole);

  const Scopes::Open scope(scopes_);
  hoistVars(root);
  hoistBlock(root);
  findEsbuildExports(root);
  statements(root);

  if (out_.firstChild(preamble_) != kNone) out_.prepend(block_, preamble_);
  const Ref top = out_.add(Kind::Function, whole, 0, {block_});
  ir::Module module = std::move(out_).finish(top);
  adoptImplicitGlobals(module);
  return module;
}

// After `cache = {}` with no declaration, every `cache` of the file is one variable. Only the preamble, whose spans are
// empty, still reads the Global, so that assigning a polyfill does not hide the built-in.
void Lowering::adoptImplicitGlobals(ir::Module& module) const {
  if (implicitGlobals_.empty()) return;
  for (ir::Node& node : module.nodes) {
    if (node.kind != Kind::Global || node.span.end == 0) continue;
    const auto found = implicitGlobals_.find(node.value);
    if (found == implicitGlobals_.end()) continue;
    node.kind = Kind::Variable;
    node.value = found->second;
  }
}

uint32_t Lowering::internDecoded(Span span) {
  const std::string_view raw = text_.substr(span.begin, std::max(span.begin, span.end) - span.begin);
  const bool plain = raw.find('\\') == std::string_view::npos && raw.find('\r') == std::string_view::npos;
  return plain ? out_.intern(raw) : out_.intern(decodeEscapes(raw));
}

// The value of a string or of a template without substitutions, or kNone.
uint32_t Lowering::literalText(const Node& node) {
  if (!node.is(Syntax::String) && (!node.is(Syntax::Template) || node.size > 1)) return kNone;
  return internDecoded({node.span.begin + 1, std::max(node.span.end, 1U) - 1});
}

// The name that a property's key or a module's specifier gives, or kNone when it is computed.
uint32_t Lowering::keyText(const Node& key) {
  if (key.is(Syntax::ComputedName)) return literalText(unwrapped(key.at(0)));
  return key.is(Syntax::String) ? literalText(key) : intern(key);
}

// A string's text as written; empty for any other node.
std::string_view Lowering::quoted(const Node& node) const {
  const std::string_view whole = text(node);
  return node.is(Syntax::String) && whole.size() >= 2 ? whole.substr(1, whole.size() - 2) : "";
}

// The value of a literal such as a position or a label, or kNone.
uint32_t Lowering::smallNumber(const Node& node) const {
  return node.is(Syntax::Number) ? static_cast<uint32_t>(std::min<double>(numberValue(text(node)), kNone)) : kNone;
}

bool Lowering::isMember(const Node& node, std::string_view property) const {
  return node.is(Syntax::Member) && text(node[Field::Property]) == property;
}

bool Lowering::isGlobal(const Node& node, std::string_view name) {
  return node.is(Syntax::Identifier) && text(node) == name && scopes_.find(intern(node), Space::Value) == kNone;
}

bool Lowering::isGlobalMember(const Node& node, std::string_view object, std::string_view property) {
  return isMember(node, property) && isGlobal(uncast(node[Field::Object]), object);
}

Ref Lowering::withOp(Op op, Ref node) {
  out_[node].op = op;
  return node;
}

Ref Lowering::withFlags(uint16_t flags, Ref node) {
  out_[node].flags |= flags;
  return node;
}

Ref Lowering::number(Span span, double value) { return out_.add(Kind::Number, span, out_.addNumber(value)); }

Ref Lowering::variable(Span span, uint32_t index) {
  facts_[index].used = true;
  return facts_[index].role == Role::Exports ? add(Kind::Exports, span) : out_.add(Kind::Variable, span, index);
}

Ref Lowering::global(Span span, std::string_view name) { return out_.add(Kind::Global, span, out_.intern(name)); }

// `block` is not used again.
void Lowering::emitChildren(Ref block) {
  for (Ref child = out_.firstChild(block); child != kNone;) emit(std::exchange(child, out_.nextSibling(child)));
}

bool Lowering::tooDeep(const Node& node, uint32_t wrappers) {
  if (depth_ + wrappers < kMaxDepth) return false;
  std::vector<ir::Problem>& problems = out_.module().problems;
  if (problems.empty()) {
    problems.push_back({node.span.begin,
                        fmt::format("nested more than {} levels deep; the rest of the file was analysed", kMaxDepth)});
  }
  return true;
}

}  // namespace stallcheck::js
