#include "ir/signature.h"
#include "js/lowering.h"

namespace stallcheck::js {

Ref Lowering::function(const Node& node, Callable callable) {
  const Node& inside = node[Field::Body];
  const Node& result = returned(node);
  const Node& coroutine = awaitedGenerator(unwrapped(result));
  const bool yieldAwaits = (callable.flags & (ir::kAsync | ir::kGenerator)) == ir::kAsync;
  uint32_t flags = callable.flags;
  if (node.has(kAsyncMark) || coroutine) flags |= ir::kAsync;
  if (node.has(kStarMark) && !yieldAwaits) flags |= ir::kGenerator;
  if (node.is(Syntax::Arrow)) flags |= ir::kLexicalThis;
  if (hasDirective(inside, "use server")) flags |= ir::kServerAction;

  const uint32_t index = out_.addFunction(callable.name, flags);
  const Ref lowered = out_.add(Kind::Function, node.span, index);
  const uint32_t self = (flags & ir::kLexicalThis) != 0 ? frame_.thisVariable : kNone;
  const Override frame(frame_, {.function = index, .thisVariable = self, .yieldAwaits = yieldAwaits});
  const Override into(block_, add(Kind::Block, inside ? inside.span : node.span));

  // Field initialisers run in the constructor, but cannot see its names.
  const Ref fields = callable.classBody == nullptr ? kNone : fieldInitialisers(*callable.classBody);
  const Scopes::Open scope(scopes_);
  declareTypeParameters(node);
  // Parameters with defaults move to the generator, and leave placeholders behind.
  parameters(coroutine[Field::Parameters].at(0) ? coroutine : node, lowered, callable.wrapsModule);
  if (const Ref annotation = type(node[Field::ReturnType]); annotation != kNone) out_.append(lowered, annotation);
  if (fields != kNone) {
    parameterProperties(node);
    emitChildren(fields);
  }
  functionBody(inside, coroutine ? result : kAbsent);
  if (coroutine) {
    const Scopes::Open inner(scopes_);
    frame_.yieldAwaits = true;
    functionBody(coroutine[Field::Body], kAbsent);
  }
  out_.append(lowered, block_);
  return lowered;
}

// `skipped` is a returned expression that the caller lowers itself.
void Lowering::functionBody(const Node& node, const Node& skipped) {
  if (!node.is(Syntax::Block)) {
    if (node && &node != &skipped) emit(add(Kind::Return, node.span, {expression(node)}));
    return;
  }
  hoistVars(node);
  hoistBlock(node);
  for (const Node& child : node) {
    if (!skipped || !child.is(Syntax::Return) || &child.at(0) != &skipped) statement(child);
  }
}

Ref Lowering::functionExpression(const Node& node, Name name, bool wrapsModule) {
  if (const Node& target = forwardedAsyncBody(node)) return identifier(target);
  const Node& own = node[Field::Name];
  const uint32_t ownText = own ? intern(own) : name.text;
  if (!own || (name.declared && name.text == ownText))
    return function(node, {.name = ownText, .wrapsModule = wrapsModule});
  const Scopes::Open scope(scopes_);
  const uint32_t self = declare(own, Space::Value);
  const Ref value = function(node, {.name = ownText, .wrapsModule = wrapsModule});
  return facts_[self].used ? initialise(node.span, variable(own.span, self), value) : value;
}

void Lowering::functionDeclaration(const Node& node) {
  const Node& name = node[Field::Name];
  if (definesHelper(name)) return;
  const uint32_t index = declared(name, Space::Value);
  Ref value = kNone;
  if (const Node& generator = asyncBodyOf(node)) {
    value = function(generator, {.name = out_.intern(text(name).substr(1)), .flags = ir::kAsync});
  } else {
    value = functionExpression(node, {intern(name), true});
  }
  emit(initialise(node.span, variable(name.span, index), value));
}

// A parameter without its type, its default and its `...`.
const Node& Lowering::patternOf(const Node& parameter) {
  const Node* pattern = parameter.is(Syntax::Parameter) ? &parameter[Field::Pattern] : &parameter;
  if (pattern->is(Syntax::DefaultPattern)) pattern = &(*pattern)[Field::Left];
  return pattern->is(Syntax::RestPattern) ? pattern->at(0) : *pattern;
}

void Lowering::parameters(const Node& node, Ref function, bool wrapsModule) {
  if (const Node& only = node[Field::Parameter]) {
    out_.append(function, out_.add(Kind::Parameter, only.span, declare(only, Space::Value)));
    return;
  }
  for (const Node& child : node[Field::Parameters]) {
    const Node& pattern = patternOf(child);
    const std::string_view name = text(pattern);
    if (!wrapsModule || (name != "require" && name != "exports" && name != "module")) declarePattern(pattern);
  }
  for (const Node& child : node[Field::Parameters]) {
    if (child.is(Syntax::Error) || patternOf(child).is(Syntax::This)) continue;
    out_.append(function, withFlags(givesResult(child, node) ? ir::kGivesResult : 0, parameter(child)));
  }
}

Ref Lowering::parameter(const Node& node) {
  const Node& pattern = patternOf(node);
  uint32_t index = pattern.is(Syntax::Identifier) ? scopes_.findInnermost(intern(pattern), Space::Value) : kNone;
  if (index == kNone) index = hiddenVariable();
  const Ref result = out_.add(Kind::Parameter, node.span, index);
  const bool isTyped = node.is(Syntax::Parameter);
  if ((isTyped ? node[Field::Pattern] : node).is(Syntax::RestPattern)) withFlags(ir::kRest, result);
  if (const Ref annotation = type(node[Field::Type]); annotation != kNone) out_.append(result, annotation);
  if (const Node& fallback = node[isTyped ? Field::Value : Field::Right]) {
    out_.append(result, expression(fallback, nameOf(pattern)));
  }
  if (pattern.isPattern()) unpack(pattern, index, ir::kDeclaration);
  return result;
}

// What a function's last statement returns, or an arrow's expression.
const Node& Lowering::returned(const Node& function) {
  const Node& inside = function[Field::Body];
  if (!inside.is(Syntax::Block)) return inside;
  const Node& last = inside.last();
  return last.is(Syntax::Return) ? last.at(0) : kAbsent;
}

// The same, for a function that does nothing else.
const Node& Lowering::onlyReturned(const Node& function) {
  const Node& inside = function[Field::Body];
  return inside.is(Syntax::Block) && inside.at(1) ? kAbsent : unwrapped(returned(function));
}

bool Lowering::hasDirective(const Node& block, std::string_view directive) const {
  for (const Node& child : block) {
    if (!child.is(Syntax::ExpressionStatement) || !child.at(0).is(Syntax::String)) break;
    if (quoted(child.at(0)) == directive) return true;
  }
  return false;
}

}  // namespace stallcheck::js
