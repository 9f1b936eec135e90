#include <limits>

#include "js/literals.h"
#include "js/lowering.h"
#include "js/state_machine.h"

namespace stallcheck::js {
namespace {

// A longer run of one associative operator becomes a balanced tree, so that its length is not a depth.
constexpr size_t kLongestChain = 64;

bool isAssociative(Op op) {
  return op == Op::Add || op == Op::Multiply || op == Op::And || op == Op::Or || op == Op::Nullish || op == Op::BitOr;
}

}  // namespace

Ref Lowering::expression(const Node& wrapped, Name name) {
  const Node& node = unwrapped(wrapped);
  const Span span = node.span;
  // Parentheses and the like lie directly before what they wrap.
  if (tooDeep(node, node ? static_cast<uint32_t>(&node - &wrapped) : 0)) return add(Kind::Unknown, span);
  const Override deeper(depth_, depth_ + 1);
  switch (node.type) {
    case Syntax::Identifier:
      return identifier(node);
    case Syntax::Member:
      return memberExpression(node);
    case Syntax::Subscript:
      return subscript(node);
    case Syntax::Call:
    case Syntax::New:
      return call(node, name);
    case Syntax::String:
      return out_.add(Kind::String, span, literalText(node));
    case Syntax::PropertyName:
      return out_.add(Kind::String, span, intern(node));
    case Syntax::Template:
      return node.size == 1 ? out_.add(Kind::String, span, literalText(node)) : templateString(node);
    case Syntax::Regex:
      return regex(node);
    case Syntax::Number:
      return number(span, numberValue(text(node)));
    case Syntax::True:
      return out_.add(Kind::Boolean, span, 1);
    case Syntax::False:
      return out_.add(Kind::Boolean, span, 0);
    case Syntax::Absent:
    case Syntax::Null:
      return add(Kind::Null, span);
    case Syntax::This:
      return frame_.thisVariable == kNone ? add(Kind::This, span) : variable(span, frame_.thisVariable);
    case Syntax::Super:
      return add(Kind::Super, span);
    case Syntax::Object:
      return object(node);
    case Syntax::Array:
      return list(Kind::Array, node);
    case Syntax::Sequence:
      return list(Kind::Block, node);
    case Syntax::Spread:
      return add(Kind::Spread, span, {expression(node.at(0))});
    case Syntax::Await:
      return add(Kind::Await, span, {expression(node.at(0))});
    case Syntax::Yield:
      return yield(node);
    case Syntax::Function:
    case Syntax::Arrow:
      return functionExpression(node, name);
    case Syntax::Method:
      return function(node, {.name = memberName(node)});
    case Syntax::Class:
      return classExpression(node, name);
    case Syntax::Assignment:
      return assignment(node, name);
    case Syntax::Update:
      return withOp(node.op, assign(span, target(node[Field::Argument]), number(span, 1)));
    case Syntax::Binary:
      return binary(node, name);
    case Syntax::Unary:
      return unary(node);
    case Syntax::Ternary:
      return ternary(node, name);
    case Syntax::As:
      return typed(span, expression(node.at(0), name), node.at(1));
    case Syntax::Assertion:
      return typed(span, expression(node.at(1), name), node.at(0).at(0));
    case Syntax::MetaProperty:
      return text(node).starts_with("new") ? add(Kind::Unknown, span) : global(span, "import.meta");
    case Syntax::Jsx:
      return jsx(node);
    default:
      return unknown(node);
  }
}

Ref Lowering::identifier(const Node& node) {
  const uint32_t name = intern(node);
  if (const uint32_t index = scopes_.find(name, Space::Value); index != kNone) return variable(node.span, index);
  const std::string_view word = text(node);
  if (word == "exports") return add(Kind::Exports, node.span);
  if (word == "undefined") return add(Kind::Null, node.span);
  if (word == "arguments") return add(Kind::Unknown, node.span);
  if (word == "Infinity") return number(node.span, std::numeric_limits<double>::infinity());
  return out_.add(Kind::Global, node.span, name);
}

Ref Lowering::templateString(const Node& node, bool raw) {
  const Ref result = add(Kind::Template, node.span);
  uint32_t begin = node.span.begin + 1;
  const auto appendText = [&](uint32_t end) {
    if (begin >= end) return;
    const uint32_t value =
        raw ? out_.intern(text(node).substr(begin - node.span.begin, end - begin)) : internDecoded({begin, end});
    out_.append(result, out_.add(Kind::String, {begin, end}, value));
  };
  for (const Node& part : node) {
    appendText(part.span.begin);
    out_.append(result, expression(part.is(Syntax::Substitution) ? part.at(0) : part));
    begin = part.span.end;
  }
  appendText(std::max(node.span.end, 1U) - 1);
  return result;
}

Ref Lowering::regex(const Node& node) {
  const Node& flags = node[Field::Flags];
  const Span flagsSpan = flags ? flags.span : Span{node.span.end, node.span.end};
  return out_.add(Kind::Regex, node.span, intern(node[Field::Pattern]),
                  {out_.add(Kind::String, flagsSpan, intern(flags))});
}

Ref Lowering::list(Kind kind, const Node& node) {
  const Ref result = add(kind, node.span);
  for (const Node& child : node) out_.append(result, expression(child));
  return result;
}

Ref Lowering::object(const Node& node) {
  const Ref result = add(Kind::Object, node.span);
  for (const Node& child : node) out_.append(result, property(child));
  return result;
}

Ref Lowering::property(const Node& node) {
  if (node.is(Syntax::Identifier)) return out_.add(Kind::Property, node.span, intern(node), {identifier(node)});
  if (node.is(Syntax::Spread)) return expression(node);
  const bool isMethod = node.is(Syntax::Method);
  if (!isMethod && !node.is(Syntax::Pair)) return add(Kind::Spread, node.span, {unknown(node)});
  const Node& key = node[isMethod ? Field::Name : Field::Key];
  const uint32_t name = keyText(key);
  const Ref result = name == kNone ? add(Kind::Computed, node.span, {expression(key.at(0))})
                                   : withFlags(propertyFlags(node), out_.add(Kind::Property, node.span, name));
  out_.append(result, expression(isMethod ? node : node[Field::Value], {name, false}));
  return result;
}

// `key` is written as in an object literal.
Ref Lowering::access(Span span, Ref object, const Node& key) {
  const uint32_t name = keyText(key);
  return name == kNone ? add(Kind::Index, span, {object, expression(key.at(0))}) : member(span, object, name);
}

// `key` is an expression.
Ref Lowering::index(Span span, Ref object, const Node& key) {
  const uint32_t name = literalText(uncast(key));
  return name == kNone ? add(Kind::Index, span, {object, expression(key)}) : member(span, object, name);
}

Ref Lowering::memberExpression(const Node& node) {
  if (isGlobalMember(node, "module", "exports")) return add(Kind::Exports, node.span);
  const Ref owner = expression(node[Field::Object]);
  return member(node.span, owner, intern(node[Field::Property]));
}

Ref Lowering::subscript(const Node& node) {
  if (isExports(node)) return add(Kind::Exports, node.span);
  return index(node.span, expression(node[Field::Object]), node[Field::Index]);
}

Span Lowering::callSpan(const Node& node) {
  const Node* callee = &uncast(node[Field::Function]);
  if (callee->is(Syntax::Subscript)) {
    const Node& key = (*callee)[Field::Index];
    callee = key.is(Syntax::String) ? &key : &uncast((*callee)[Field::Object]);
  }
  if (callee->is(Syntax::Member)) callee = &(*callee)[Field::Property];
  return {*callee ? callee->span.begin : node.span.begin, node.span.end};
}

Ref Lowering::call(const Node& node, Name name) {
  const Node& callee = node[Field::Function];
  const Node& arguments = node[Field::Arguments];
  const bool isNew = node.is(Syntax::New);
  if (!isNew && arguments.is(Syntax::Arguments)) {
    if (const Ref special = trySpecialCall(node, name); special != kNone) return special;
  }
  const Ref result = add(isNew ? Kind::New : Kind::Call, callSpan(node), {expression(callee)});
  if (arguments.is(Syntax::Template)) {
    out_.append(result, templateString(arguments, text(callee) == "String.raw"));
    return result;
  }
  const bool wrapsModule = frame_.function == 0 && isModuleWrapper(unwrapped(callee));
  for (const Node& argument : arguments) {
    const Node& factory = wrapsModule ? unwrapped(argument) : kAbsent;
    const Override deeper(depth_, depth_ + (factory ? 1 : 0));
    out_.append(result, factory.isFunction() ? functionExpression(factory, kNameless, true) : expression(argument));
  }
  return typedByArgument(node, result);
}

// Imports, and what compilers write in place of newer syntax.
Ref Lowering::trySpecialCall(const Node& node, Name name) {
  const Node& callee = uncast(node[Field::Function]);
  const Node& first = node[Field::Arguments].at(0);
  if (callee.is(Syntax::Import)) return importOf(node.span, first, ir::kDynamic);
  if (first && isRequire(callee)) return importOf(node.span, first, ir::kRequire);
  Ref result = tryHelperCall(node, name);
  if (result == kNone) result = tryCompiledModuleCall(node);
  if (result == kNone && hasPrivateHelpers_) result = tryPrivateInitialiser(node);
  if (result == kNone && frame_.machine != nullptr) result = frame_.machine->trySent(node);
  return result;
}

Ref Lowering::assignment(const Node& node, Name name) {
  const Node& left = uncast(node[Field::Left]);
  const Node& right = node[Field::Right];
  if (left.isPattern()) {
    const Override into(block_, add(Kind::Block, node.span));
    const Ref value = expression(right);
    const uint32_t source = hiddenVariable();
    emit(initialise(node.span, variable(left.span, source), value));
    unpack(left, source, 0);
    emit(variable(left.span, source));
    return block_;
  }
  const Ref place = target(left);
  // In `let A = A_1 = class A {}` the outer name is the real one.
  const Ref value = expression(right, name.declared ? name : nameOf(left));
  // `A = __decorate([…], A)` leaves `A = A`, which must not count as a second value of A.
  const bool isSelf = out_[place].kind == Kind::Variable && out_[value].kind == Kind::Variable &&
                      out_[place].value == out_[value].value;
  if (isSelf && node.op == Op::None) return value;
  const Ref result = assign(node.span, place, value);
  return node.has(kLexicalMark) ? withFlags(ir::kDeclaration, result) : withOp(node.op, result);
}

Ref Lowering::binary(const Node& node, Name name) {
  // A left operand directly follows its parent, so a chain of them is a run of nodes.
  size_t length = 1;
  const auto continues = [&](const Node& link) {
    return link.size > 1 && (&link)[1].is(Syntax::Binary) && (&link)[1].op == node.op;
  };
  while (isAssociative(node.op) && continues((&node)[length - 1])) ++length;
  if (length <= kLongestChain) {
    return withOp(node.op, add(Kind::Binary, node.span,
                               {expression(node[Field::Left]), expression(node[Field::Right], {name.text, false})}));
  }
  std::vector<Ref> operands{expression((&node)[length - 1][Field::Left])};
  while (length-- > 0) operands.push_back(expression((&node)[length][Field::Right]));
  for (size_t stride = 1; stride < operands.size(); stride *= 2) {
    for (size_t left = 0; left + stride < operands.size(); left += stride * 2) {
      const Ref right = operands[left + stride];
      const uint32_t begin = out_[operands[left]].span.begin;
      const Span span{begin, std::max(begin, out_[right].span.end)};
      operands[left] = withOp(node.op, add(Kind::Binary, span, {operands[left], right}));
    }
  }
  out_[operands[0]].span = node.span;
  return operands[0];
}

Ref Lowering::ternary(const Node& node, Name name) {
  name.declared = false;
  return add(Kind::If, node.span,
             {expression(node[Field::Condition]), expression(node[Field::Consequence], name),
              expression(node[Field::Alternative], name)});
}

Ref Lowering::unary(const Node& node) {
  const Node& operand = node[Field::Argument];
  // Minifiers write `void 0`, `!0` and `!1`.
  if (operand.is(Syntax::Number) && node.op == Op::Void) return add(Kind::Null, node.span);
  if (operand.is(Syntax::Number) && node.op == Op::Not) {
    return out_.add(Kind::Boolean, node.span, numberValue(text(operand)) == 0 ? 1 : 0);
  }
  const Ref value = expression(operand);
  if (node.op == Op::BitXor) return withOp(Op::BitXor, add(Kind::Binary, node.span, {value, number(node.span, -1)}));
  const Op op = node.op == Op::Add ? Op::ToNumber : node.op == Op::Subtract ? Op::Negate : node.op;
  return withOp(op, add(Kind::Unary, node.span, {value}));
}

Ref Lowering::yield(const Node& node) {
  const Node& operand = node.at(0);
  Ref value = operand ? expression(operand) : add(Kind::Null, node.span);
  if (helperOf(unwrapped(operand)) == Helper::Await) return value;
  if (frame_.yieldAwaits) return add(Kind::Await, node.span, {value});
  if (node.has(kStarMark)) value = add(Kind::Spread, operand.span, {value});
  return add(Kind::Yield, node.span, {value});
}

Ref Lowering::jsx(const Node& node) {
  const Ref result = add(Kind::Unknown, node.span);
  for (const Node* part = &node + 1; part < &node + node.size;) {
    if (!part->is(Syntax::JsxExpression)) {
      ++part;
      continue;
    }
    const Node& inside = part->at(0);
    if (inside) out_.append(result, expression(inside.is(Syntax::Spread) ? inside.at(0) : inside));
    part += part->size;
  }
  return result;
}

// What error recovery leaves where an expression should be.
Ref Lowering::unknown(const Node& node) {
  if (node.isType()) return add(Kind::Null, node.span);
  const Override into(block_, add(Kind::Unknown, node.span));
  const Scopes::Open scope(scopes_);
  if (node.isStatement()) {
    hoist(node);
    statement(node);
  } else {
    statements(node);
  }
  return block_;
}

}  // namespace stallcheck::js
