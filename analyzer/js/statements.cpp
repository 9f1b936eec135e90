#include "js/lowering.h"
#include "js/state_machine.h"

namespace stallcheck::js {

void Lowering::statement(const Node& node) {
  if (tooDeep(node)) return;
  const Override deeper(depth_, depth_ + 1);
  switch (node.type) {
    case Syntax::ExpressionStatement:
      return expressionStatement(node);
    case Syntax::Declarator:
      return declarator(node);
    case Syntax::Block:
      return emit(body(node));
    case Syntax::If:
      return emit(ifStatement(node));
    case Syntax::Switch:
      return emit(switchStatement(node));
    case Syntax::For:
      return emit(forLoop(node));
    case Syntax::ForIn:
      return emit(forEach(node));
    case Syntax::While:
    case Syntax::DoWhile:
      return emit(loop(node));
    case Syntax::Try:
      return emit(tryStatement(node));
    case Syntax::Return:
      return jump(node, Kind::Return);
    case Syntax::Throw:
      return jump(node, Kind::Throw);
    case Syntax::Break:
      return jump(node, Kind::Break);
    case Syntax::Continue:
      return jump(node, Kind::Continue);
    case Syntax::Labeled:
      return statement(node[Field::Body]);
    case Syntax::Export:
      return exportStatement(node);
    case Syntax::ImportStatement:
    case Syntax::ImportAlias:
      return importStatement(node);
    case Syntax::FunctionDeclaration:
      return functionDeclaration(node);
    case Syntax::ClassDeclaration:
      return classDeclaration(node, kAbsent);
    case Syntax::Enum:
      return enumDeclaration(node);
    case Syntax::Namespace:
      return namespaceDeclaration(node);
    case Syntax::Interface:
    case Syntax::TypeAlias:
      return typeDeclaration(node);
    case Syntax::Absent:
    case Syntax::Empty:
      return;
    default:
      return node.isStatement() ? statements(node) : effect(node);
  }
}

void Lowering::statements(const Node& block) {
  for (const Node& child : block) statement(child);
}

void Lowering::expressionStatement(const Node& node) {
  for (const Node& child : node) {
    if (child.isStatement()) {
      statement(child);
    } else if (!child.is(Syntax::String) && !isModuleBoilerplate(child)) {
      effect(child);
    }
  }
}

// An expression whose value is not used.
void Lowering::effect(const Node& node) {
  const Ref value = expression(node);
  if (out_[value].kind != Kind::Null) emit(value);
}

// A statement as one Block, with a scope of its own.
Ref Lowering::body(const Node& node) {
  const Override into(block_, add(Kind::Block, node.span));
  const Scopes::Open scope(scopes_);
  if (node.is(Syntax::Block)) {
    hoistBlock(node);
    statements(node);
  } else {
    statement(node);
  }
  return block_;
}

Ref Lowering::ifStatement(const Node& node) {
  const Ref result = add(Kind::If, node.span, {expression(node[Field::Condition]), body(node[Field::Consequence])});
  const Node& otherwise = node[Field::Alternative];
  if (otherwise.is(Syntax::If) && !tooDeep(otherwise)) {
    const Override deeper(depth_, depth_ + 1);
    out_.append(result, ifStatement(otherwise));
  } else if (otherwise) {
    out_.append(result, body(otherwise));
  }
  return result;
}

Ref Lowering::switchStatement(const Node& node) {
  const Ref result = add(Kind::Switch, node.span, {expression(node[Field::Value])});
  const Scopes::Open scope(scopes_);
  hoistBlock(node[Field::Body]);
  for (const Node& branch : node[Field::Body]) {
    const Node& test = branch[Field::Value];
    Ref value = expression(test);
    // A bare Null would make `case null` the default.
    if (out_[value].kind == Kind::Null && !branch.has(kDefaultMark)) value = add(Kind::Unknown, branch.span, {value});
    const Override into(block_, add(Kind::Case, branch.span, {value}));
    for (const Node& child : branch) {
      if (&child != &test) statement(child);
    }
    out_.append(result, block_);
  }
  return result;
}

Span Lowering::headOf(const Node& loop) const {
  const Node& inside = loop[Field::Body];
  if (!inside) return loop.span;
  if (loop.is(Syntax::DoWhile)) {
    const Span condition = loop[Field::Condition].span;
    const size_t keyword = text(loop).substr(0, condition.begin - loop.span.begin).rfind("while");
    if (condition.end == 0 || keyword == std::string_view::npos) return loop.span;
    return {loop.span.begin + static_cast<uint32_t>(keyword), condition.end};
  }
  const size_t parenthesis = text(loop).substr(0, inside.span.begin - loop.span.begin).rfind(')');
  if (parenthesis == std::string_view::npos) return {loop.span.begin, inside.span.begin};
  return {loop.span.begin, loop.span.begin + static_cast<uint32_t>(parenthesis) + 1};
}

Ref Lowering::loop(const Node& node) {
  const Node& condition = node[Field::Condition];
  const Node& test = condition.is(Syntax::ExpressionStatement) ? condition.at(0) : condition;
  const Ref result = add(Kind::Loop, headOf(node),
                         {expression(test.is(Syntax::Empty) ? kAbsent : test), expression(node[Field::Increment]),
                          body(node[Field::Body])});
  return node.is(Syntax::DoWhile) ? withFlags(ir::kBodyFirst, result) : result;
}

Ref Lowering::forLoop(const Node& node) {
  const Node& initialiser = node[Field::Initializer];
  if (initialiser.is(Syntax::Empty)) return loop(node);
  const Override into(block_, add(Kind::Block, node.span));
  const Scopes::Open scope(scopes_);
  hoist(initialiser);
  statement(initialiser);
  emit(loop(node));
  return block_;
}

Ref Lowering::forEach(const Node& node) {
  const Node& left = uncast(node[Field::Left]);
  const Node& inside = node[Field::Body];
  const Ref collection = expression(node[Field::Right]);
  const Scopes::Open scope(scopes_);
  if (node.has(kLexicalMark)) declarePattern(left);
  const uint16_t flags = node.has(kLexicalMark | kVarMark) ? ir::kDeclaration : 0;

  uint32_t element = left.is(Syntax::Identifier) ? scopes_.find(intern(left), Space::Value) : kNone;
  Ref block = kNone;
  if (element != kNone) {
    block = body(inside);
  } else {
    element = hiddenVariable();
    const Override into(block_, block = add(Kind::Block, inside.span));
    if (left.isPattern()) {
      unpack(left, element, flags);
    } else {
      bind(left.span, left, variable(left.span, element), flags);
    }
    emitChildren(body(inside));
  }
  const Ref result =
      add(Kind::ForEach, headOf(node), {out_.add(Kind::Variable, left.span, element), collection, block});
  if (node.op == Op::In) withFlags(ir::kKeys, result);
  return node.has(kAwaitMark) ? withFlags(ir::kAwaits, result) : result;
}

Ref Lowering::tryStatement(const Node& node) {
  const Ref result = add(Kind::Try, node.span, {body(node[Field::Body])});
  for (const Field part : {Field::Handler, Field::Finalizer}) {
    const Node& clause = node[part];
    if (!clause) {
      out_.append(result, add(Kind::Null, node.span));
      continue;
    }
    const Override into(block_, add(Kind::Block, clause[Field::Body].span));
    const Scopes::Open scope(scopes_);
    const Node& caught = clause[Field::Parameter];
    declarePattern(caught);
    if (caught.isPattern()) unpack(caught, hiddenVariable(), ir::kDeclaration);
    emitChildren(body(clause[Field::Body]));
    out_.append(result, block_);
  }
  return result;
}

void Lowering::jump(const Node& node, Kind kind) {
  const Node& operand = node.at(0);
  if (kind == Kind::Return && frame_.machine != nullptr && frame_.machine->instruction(operand)) return;
  if (kind == Kind::Return && helperOf(operand) == Helper::Generator && StateMachine(*this).run(operand)) return;
  const Ref result = add(kind, node.span);
  if (operand.field == Field::Label) {
    withFlags(ir::kFar, result);
  } else if (operand) {
    out_.append(result, expression(operand));
  }
  emit(result);
  if (const Node& broken = node[Syntax::Error]) statement(broken);
}

}  // namespace stallcheck::js
