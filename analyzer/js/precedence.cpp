#include "js/precedence.h"

#include <algorithm>
#include <utility>

namespace stallcheck::js {
namespace {

using ir::Op;

constexpr int kPrefix = 12;
constexpr int kPostfix = 13;
constexpr int kNoOperator = 14;

int precedenceOf(Op op) {
  switch (op) {
    case Op::Nullish:
      return 1;
    case Op::Or:
      return 2;
    case Op::And:
      return 3;
    case Op::BitOr:
      return 4;
    case Op::BitXor:
    case Op::BitAnd:
      return 5;
    case Op::Equal:
    case Op::NotEqual:
      return 6;
    case Op::ShiftLeft:
    case Op::ShiftRight:
      return 8;
    case Op::Add:
    case Op::Subtract:
      return 9;
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
      return 10;
    case Op::Power:
      return 11;
    default:
      return 7;
  }
}

int precedenceOf(const Node& node) {
  switch (node.type) {
    case Syntax::Binary:
      return precedenceOf(node.op);
    case Syntax::Await:
    case Syntax::Unary:
      return kPrefix;
    case Syntax::Call:
    case Syntax::Member:
    case Syntax::Subscript:
    case Syntax::NonNull:
      return kPostfix;
    default:
      return kNoOperator;
  }
}

// The JavaScript grammar may read `await (x).y` and `await [x].y` as a call or an element of a variable named `await`.
void restoreAwait(Node* node) {
  Node& name = node[1];
  Node& operand = node[2];
  if (operand.is(Syntax::Arguments)) operand.type = operand.at(1) ? Syntax::Sequence : Syntax::Parentheses;
  const bool isArray = node->is(Syntax::Subscript);
  name = {.type = isArray ? Syntax::Array : Syntax::Parentheses,
          .size = node->size - 1,
          .span = {name.span.end, node->span.end}};
  node->type = Syntax::Await;
}

// The TypeScript grammar reads `await f<T>(x)` as `(await f)<T>(x)`, and `a && b! > c` as `(a && b)! > c`. This moves
// an operator down to the last operand of a weaker one on its left.
void sink(Node* node, int64_t& movesLeft) {
  while (movesLeft > 0 && node->size > 1 && precedenceOf(node[1]) < precedenceOf(*node)) {
    Node* const outer = node + 1;
    const Node& last = outer->last();
    if (!last || &last + last.size != outer + outer->size) return;
    Node* const operand = outer + (&last - outer);
    const Field operandField = std::exchange(operand->field, outer->field);
    outer->field = std::exchange(node->field, operandField);
    outer->size = node->size;
    outer->span.end = node->span.end;
    node->size -= static_cast<uint32_t>(operand - outer);
    node->span.begin = operand->span.begin;
    movesLeft -= operand - node;
    node = std::rotate(node, outer, operand);
  }
}

// It also reads `a - b < c` as `a - (b < c)`, and `!a < b` as `!(a < b)`, since `<` might have begun type arguments.
// This moves an operator down to the first operand of such a comparison on its right, and gives its new place.
Node* sinkIntoComparison(Node* node, int64_t& movesLeft) {
  const int precedence = node->is(Syntax::Update) ? kPrefix : precedenceOf(*node);
  if (precedence < precedenceOf(Op::Less) || precedence > kPrefix) return node;
  while (movesLeft > 0) {
    const Node& last = node->last();
    if (!last.is(Syntax::Binary) || last.op != Op::Less || last.size == 1 || &last + last.size != node + node->size)
      break;
    Node* const outer = node + (&last - node);
    Node& operand = outer[1];
    operand.field = std::exchange(outer->field, std::exchange(node->field, operand.field));
    outer->size = std::exchange(node->size, static_cast<uint32_t>(outer - node) + operand.size);
    outer->span.begin = node->span.begin;
    node->span.end = operand.span.end;
    movesLeft -= outer - node;
    node = std::rotate(node, outer, outer + 1);
  }
  return node;
}

void mendFirstOperand(Node* node, int64_t& movesLeft) {
  const int precedence = precedenceOf(*node);
  if (precedence == kNoOperator || precedence == kPrefix || node->size < 2) return;
  const bool takesOperand = node->is(Syntax::Call) || node->is(Syntax::Subscript);
  if (takesOperand && node->size > 2 && node[1].is(Syntax::Identifier) && node[1].size == 1 &&
      node[1].has(kAwaitMark)) {
    restoreAwait(node);
  } else {
    sink(node, movesLeft);
  }
}

}  // namespace

void mendPrecedence(Node* node, int64_t& movesLeft) {
  for (Node* moved = sinkIntoComparison(node, movesLeft); moved != node; --moved) mendFirstOperand(moved, movesLeft);
  mendFirstOperand(node, movesLeft);
}

}  // namespace stallcheck::js
