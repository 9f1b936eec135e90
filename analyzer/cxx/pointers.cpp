// What C does with pointers: slots that hold functions, and positions inside one buffer.
#include "cxx/lowering.h"

namespace stallcheck::cxx {

using namespace clang;

namespace {

// The name of the typedef that a function pointer is declared with, or "".
StringRef typedefOf(QualType type) {
  const auto* named = type->getAs<TypedefType>();
  if (named == nullptr && type->isPointerType()) named = type->getPointeeType()->getAs<TypedefType>();
  return named == nullptr ? "" : named->getDecl()->getName();
}

}  // namespace

// The functions that are stored through a pointer to a place of this one's type.
std::optional<Lowering::Ref> Lowering::slotsLike(const Expr* place) {
  if (!place->getType()->isFunctionPointerType()) return std::nullopt;
  const std::string name = typedefOf(place->getType()).str();
  const std::string type = place->getType().getCanonicalType().getUnqualifiedType().getAsString();
  return named(Kind::Symbol, (name.empty() ? "slot" : name) + '\x1f' + type, spanOf(place));
}

// `*slot` or `slots[i]`, where the pointer may come from any allocator: all such slots of one type are one place.
std::optional<Lowering::Ref> Lowering::slotOfType(const Expr* place) {
  place = place->IgnoreParens();
  const auto* applied = dyn_cast<UnaryOperator>(place);
  const auto* subscript = dyn_cast<ArraySubscriptExpr>(place);
  const bool isIndirect = (applied != nullptr && applied->getOpcode() == UO_Deref) ||
                          (subscript != nullptr && !bare(subscript->getBase())->getType()->isArrayType());
  return isIndirect ? slotsLike(place) : std::nullopt;
}

// A library whose interface is a set of fields and slots learns of a callback by an assignment. Models name its type.
std::optional<Lowering::Ref> Lowering::storeOfFunction(const BinaryOperator* assignment) {
  const Expr* place = assignment->getLHS();
  if (!place->getType()->isFunctionPointerType()) return std::nullopt;
  const ir::Span span = spanOf(assignment);
  const auto* type = place->getType()->getAs<TypedefType>();
  if (type != nullptr && !project_.owns(type->getDecl()) &&
      isListed(type->getDecl()->getName(), "cxx.callback-types")) {
    const Ref stored = assign(expression(place), callable(assignment->getRHS()), span);
    return node(Kind::Call, span, {named(Kind::Global, type->getDecl()->getName().str() + "#store", span), stored});
  }
  const std::optional<Ref> slot = slotOfType(place);
  if (!slot) return std::nullopt;
  return assign(*slot, assign(expression(place), callable(assignment->getRHS()), span), span);
}

// Two pointers that are subtracted or compared lie in one buffer, so neither says more than that buffer's length.
std::optional<Lowering::Ref> Lowering::onTwoPointers(BinaryOperatorKind kind, const Expr* left, const Expr* right,
                                                     ir::Span span) {
  if (project_.shapeOf(left->getType()) != Shape::Text || !left->getType()->isPointerType() ||
      !right->getType()->isPointerType() ||
      right->isNullPointerConstant(context_, Expr::NPC_NeverValueDependent) != Expr::NPCK_NotNull)
    return std::nullopt;
  const auto lengthOf = [&](const Expr* pointer) {
    return named(Kind::Member, "length", spanOf(pointer), {expression(pointer)});
  };
  if (kind == BO_Sub) return node(Kind::Block, span, {expression(left), lengthOf(right)});
  if (kind == BO_LT || kind == BO_LE || kind == BO_NE) {
    const ir::Op op = kind == BO_NE ? ir::Op::NotEqual : ir::Op::Less;
    return operation(Kind::Binary, op, span, {expression(left), lengthOf(right)});
  }
  if (kind == BO_GT || kind == BO_GE)
    return operation(Kind::Binary, ir::Op::Less, span, {expression(right), lengthOf(left)});
  return std::nullopt;
}

// In `*id != END`, the pointer is no counter: what it points at is a sentinel.
Lowering::Ref Lowering::comparedValue(const Expr* side) {
  const auto* applied = dyn_cast<UnaryOperator>(bare(side));
  const ValueDecl* pointer =
      applied != nullptr && applied->getOpcode() == UO_Deref ? variableIn(applied->getSubExpr()) : nullptr;
  const auto movesIt = [&](const UnaryOperator* step) {
    return step->isIncrementDecrementOp() && variableIn(step->getSubExpr()) == pointer;
  };
  const Ref value = expression(side);
  return pointer != nullptr && findIn<UnaryOperator>(body_, movesIt) != nullptr ? element(value, spanOf(side)) : value;
}

}  // namespace stallcheck::cxx
