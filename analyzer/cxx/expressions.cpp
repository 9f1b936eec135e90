#include "cxx/lowering.h"
#include "ir/cxx_flags.h"

namespace stallcheck::cxx {

using namespace clang;

namespace {

// Longer tables of plain numbers keep only their length.
constexpr size_t kMaxNumbersKept = 32;

ir::Op opOf(BinaryOperatorKind kind) {
  using ir::Op;
  constexpr std::pair<BinaryOperatorKind, Op> kOps[] = {
      {BO_Add, Op::Add},       {BO_Sub, Op::Subtract},    {BO_Mul, Op::Multiply},   {BO_Div, Op::Divide},
      {BO_Rem, Op::Remainder}, {BO_Shl, Op::ShiftLeft},   {BO_Shr, Op::ShiftRight}, {BO_And, Op::BitAnd},
      {BO_Or, Op::BitOr},      {BO_Xor, Op::BitXor},      {BO_LT, Op::Less},        {BO_LE, Op::LessEqual},
      {BO_GT, Op::Greater},    {BO_GE, Op::GreaterEqual}, {BO_EQ, Op::Equal},       {BO_NE, Op::NotEqual},
      {BO_LAnd, Op::And},      {BO_LOr, Op::Or},          {BO_Cmp, Op::Subtract}};
  for (const auto& [theirs, ours] : kOps) {
    if (theirs == kind) return ours;
  }
  return Op::None;
}

// Null unless `expression` only wraps another.
const Expr* wrapped(const Expr* expression) {
  if (const Expr* inner = expression->IgnoreParens(); inner != expression) return inner;
  if (const auto* full = dyn_cast<FullExpr>(expression)) return full->getSubExpr();
  if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(expression)) return temporary->getSubExpr();
  if (const auto* temporary = dyn_cast<CXXBindTemporaryExpr>(expression)) return temporary->getSubExpr();
  if (const auto* list = dyn_cast<CXXStdInitializerListExpr>(expression)) return list->getSubExpr();
  if (const auto* literal = dyn_cast<CompoundLiteralExpr>(expression)) return literal->getInitializer();
  if (const auto* argument = dyn_cast<SubstNonTypeTemplateParmExpr>(expression)) return argument->getReplacement();
  const auto* list = dyn_cast<InitListExpr>(expression);
  if (list == nullptr) return nullptr;
  if (!list->isSemanticForm()) return list->getSemanticForm();
  const bool holdsItself = list->getNumInits() == 1 && list->getInit(0) != nullptr &&
                           (list->getType()->isScalarType() || list->isTransparent() || list->isStringLiteralInit());
  return holdsItself ? list->getInit(0) : nullptr;
}

std::optional<double> numberIn(const APValue& value) {
  if (value.isInt()) return value.getInt().roundToDouble(value.getInt().isSigned());
  if (value.isStruct() && value.getStructNumFields() == 1) return numberIn(value.getStructField(0));
  if (!value.isFloat()) return std::nullopt;
  llvm::APFloat real = value.getFloat();
  bool isInexact = false;
  real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return real.convertToDouble();
}

std::string textOf(const StringLiteral* literal) {
  if (literal->getCharByteWidth() == 1) return literal->getString().str();
  std::string text;
  for (unsigned index = 0; index < literal->getLength(); ++index) {
    text += literal->getCodeUnit(index) < 128 ? static_cast<char>(literal->getCodeUnit(index)) : '_';
  }
  return text;
}

}  // namespace

Lowering::Ref Lowering::expression(const Expr* written) {
  if (written == nullptr) return node(Kind::Null, definitionSpan_);
  while (const Expr* inner = wrapped(written)) written = inner;
  const Nesting nesting(*this, written);
  if (nesting.tooDeep()) return node(Kind::Unknown, spanOf(written));
  const std::optional<Ref> folded = constant(written);
  if (!folded) return unfolded(written);
  // Stored or passed on, the largest value of a type means "none" or "all", and is no count.
  const ir::Node value = builder()[*folded];
  const bool isSentinel = value.kind == Kind::Number && llvm::is_contained({0x1p31 - 1, 0x1p32 - 1, 0x1p63, 0x1p64},
                                                                           builder().module().numbers[value.value]);
  return isSentinel ? node(Kind::Unknown, value.span) : *folded;
}

std::optional<Lowering::Ref> Lowering::constant(const Expr* written) {
  const QualType valueType = written->getType();
  if (valueType.isNull() || written->isValueDependent() || written->isTypeDependent()) return std::nullopt;
  if (!written->isPRValue() && !valueType.isConstQualified()) return std::nullopt;
  const Shape shape = project_.shapeOf(valueType);
  if (shape != Shape::Number && shape != Shape::Duration) return std::nullopt;
  Expr::EvalResult result;
  if (!written->EvaluateAsRValue(result, context_) || result.HasSideEffects) return std::nullopt;
  const std::optional<double> value = numberIn(result.Val);
  if (!value) return std::nullopt;
  if (valueType->isBooleanType()) return builder().add(Kind::Boolean, spanOf(written), *value != 0 ? 1 : 0);
  return number(shape == Shape::Duration ? *value * millisecondsPerTick(valueType) : *value, spanOf(written));
}

double Lowering::millisecondsPerTick(QualType duration) {
  const TemplateArgument* period = templateArgument(duration, 1);
  if (period == nullptr || period->getKind() != TemplateArgument::Type) return 1;
  const auto term = [&](unsigned index) {
    const TemplateArgument* argument = templateArgument(period->getAsType(), index);
    const bool isNumber = argument != nullptr && argument->getKind() == TemplateArgument::Integral;
    return isNumber ? argument->getAsIntegral().roundToDouble() : 1.0;
  };
  return 1000 * term(0) / term(1);
}

Lowering::Ref Lowering::unfolded(const Expr* written) {
  const ir::Span span = spanOf(written);
  if (const auto* conversion = dyn_cast<CastExpr>(written)) return cast(conversion);
  if (const auto* use = dyn_cast<DeclRefExpr>(written)) return reference(use->getDecl(), span);
  if (const auto* use = dyn_cast<MemberExpr>(written)) return member(use);
  if (const auto* called = dyn_cast<CallExpr>(written)) return call(called);
  if (const auto* applied = dyn_cast<UnaryOperator>(written)) return unary(applied);
  if (const auto* applied = dyn_cast<BinaryOperator>(written)) {
    if (applied->getOpcode() == BO_Assign) {
      if (const std::optional<Ref> insertion = listInsertion(applied)) return *insertion;
      if (const std::optional<Ref> stored = storeOfFunction(applied)) return *stored;
      if (const std::optional<Ref> registration = watcherCallback(applied)) return *registration;
    }
    return binary(applied->getOpcode(), applied->getLHS(), applied->getRHS(), span);
  }
  if (const auto* compared = dyn_cast<CXXRewrittenBinaryOperator>(written)) {
    const auto* inner = dyn_cast<CallExpr>(bare(compared->getDecomposedForm().InnerBinOp));
    const bool isOurs =
        inner != nullptr && inner->getDirectCallee() != nullptr && project_.owns(inner->getDirectCallee());
    return isOurs ? expression(compared->getSemanticForm())
                  : binary(compared->getOperator(), compared->getLHS(), compared->getRHS(), span);
  }
  if (const auto* made = dyn_cast<CXXConstructExpr>(written)) {
    const Arguments arguments(made->getArgs(), made->getNumArgs());
    return construct(made->getType(), made->getConstructor(), siteOf(made, made->getLocation(), arguments));
  }
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(written)) {
    return node(Kind::Index, span, {expression(subscript->getBase()), expression(subscript->getIdx())});
  }
  if (const auto* choice = dyn_cast<ConditionalOperator>(written)) {
    return node(Kind::If, span,
                {expression(choice->getCond()), expression(choice->getTrueExpr()), expression(choice->getFalseExpr())});
  }
  if (const auto* choice = dyn_cast<BinaryConditionalOperator>(written)) {
    return binary(BO_LOr, choice->getCommon(), choice->getFalseExpr(), span);
  }
  if (const auto* text = dyn_cast<StringLiteral>(written)) return named(Kind::String, textOf(text), span);
  if (const auto* list = dyn_cast<InitListExpr>(written)) {
    return aggregate(list->getType(), Arguments(list->getInits(), list->getNumInits()),
                     list->getInitializedFieldInUnion(), span);
  }
  if (const auto* list = dyn_cast<CXXParenListInitExpr>(written)) {
    return aggregate(list->getType(), Arguments(list->getInitExprs().data(), list->getInitExprs().size()), nullptr,
                     span);
  }
  if (const auto* closure = dyn_cast<LambdaExpr>(written)) return lambda(closure);
  if (const auto* waited = dyn_cast<CoawaitExpr>(written))
    return node(Kind::Await, span, {expression(waited->getOperand())});
  if (const auto* yielded = dyn_cast<CoyieldExpr>(written))
    return node(Kind::Yield, span, {expression(yielded->getOperand())});
  if (const auto* thrown = dyn_cast<CXXThrowExpr>(written))
    return node(Kind::Throw, span, {expression(thrown->getSubExpr())});
  if (const auto* statements = dyn_cast<StmtExpr>(written)) return block(statements->getSubStmt());
  if (const auto* made = dyn_cast<CXXNewExpr>(written)) {
    if (!made->isArray()) return made->hasInitializer() ? expression(made->getInitializer()) : node(Kind::Object, span);
    const Ref count = expression(made->getArraySize().value_or(nullptr));
    return node(Kind::New, span, {named(Kind::Global, "std::vector#count", span), count});
  }
  if (const auto* deleted = dyn_cast<CXXDeleteExpr>(written)) {
    const auto object = [&] { return expression(deleted->getArgument()); };
    const std::optional<Ref> end = destroy(deleted->getDestroyedType(), object, span);
    return end ? *end : object();
  }
  if (const auto* broken = dyn_cast<RecoveryExpr>(written)) return unresolvedCall(broken);
  if (isa<CXXThisExpr>(written)) return node(Kind::This, span);
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr>(written)) {
    return node(Kind::Null, span);
  }
  // Their operands are not evaluated.
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr, PredefinedExpr>(written))
    return node(Kind::Unknown, span);
  return parts(written);
}

Lowering::Ref Lowering::parts(const Stmt* whole) {
  const Ref all = node(Kind::Unknown, spanOf(whole));
  for (const Stmt* part : whole->children()) {
    if (part != nullptr) builder().append(all, statement(part));
  }
  return all;
}

Lowering::Ref Lowering::reference(const ValueDecl* declared, ir::Span span) {
  if (const auto* function = dyn_cast<FunctionDecl>(declared)) return functionValue(function, true, span);
  const auto* variable = dyn_cast<VarDecl>(declared);
  if (isa<BindingDecl>(declared) || (variable != nullptr && variable->hasLocalStorage())) {
    return builder().add(Kind::Variable, span, variableOf(declared));
  }
  if (!project_.owns(declared)) return named(Kind::Global, project_.libraryName(declared), span);
  const auto* alias = declared->getType()->getAs<TypedefType>();
  return flagged(symbol(declared, span),
                 alias != nullptr && plainName(alias->getDecl()) == "sig_atomic_t" ? ir::kSignalFlag : 0);
}

Lowering::Ref Lowering::member(const MemberExpr* use) {
  const ir::Span span = spanOf(use);
  const auto* field = dyn_cast<FieldDecl>(use->getMemberDecl());
  if (field == nullptr) return reference(use->getMemberDecl(), span);
  const Ref object = expression(use->getBase());
  const StringRef name = plainName(field);
  const bool isValueOfPair =
      name == "second" && project_.shapeOf(context_.getRecordType(field->getParent())) == Shape::Pair;
  if (field->isAnonymousStructOrUnion() || isListHead(field) || isValueOfPair) return object;
  if (!project_.owns(field)) return named(Kind::Member, name, span, {object});
  // A field of a global struct is a global.
  return isInGlobal(use) ? symbol(field, span) : withChild(symbol(field, span), object);
}

Lowering::Ref Lowering::cast(const CastExpr* conversion) {
  const Expr* operand = conversion->getSubExpr();
  switch (conversion->getCastKind()) {
    case CK_NullToPointer:
    case CK_NullToMemberPointer:
      return node(Kind::Null, spanOf(conversion));
    case CK_ArrayToPointerDecay:
      if (isa<StringLiteral, PredefinedExpr>(operand->IgnoreParens())) break;
      return typed(expression(operand), operand->getType());
    case CK_LValueToRValue:
      if (const std::optional<Ref> slot = slotOfType(operand))
        return operation(Kind::Binary, ir::Op::Or, spanOf(conversion), {expression(operand), *slot});
      // Like an iterator, a pointer into a linked list stands for the list.
      if (const auto* link = dyn_cast<MemberExpr>(operand->IgnoreParens()); link != nullptr && isListLink(link)) {
        return expression(nodeOf(link));
      }
      if (isa<DeclRefExpr>(operand->IgnoreParens())) break;
      [[fallthrough]];
    case CK_IntegralCast:
      // Whatever a client put there, a narrow integer is small.
      if (const QualType type = conversion->getType(); type->isIntegerType() && !type->isBooleanType() &&
                                                       !type->isEnumeralType() && context_.getIntWidth(type) <= 16) {
        const ir::Span span = spanOf(conversion);
        return operation(Kind::Binary, ir::Op::BitAnd, span,
                         {expression(operand), number((1U << context_.getIntWidth(type)) - 1, span)});
      }
      break;
    default:
      break;
  }
  return expression(operand);
}

Lowering::Ref Lowering::element(Ref collection, ir::Span span) {
  return node(Kind::Index, span, {collection, node(Kind::Unknown, span)});
}

Lowering::Ref Lowering::increment(const Expr* operand, bool upwards, ir::Span span) {
  if (const std::optional<Ref> count = upwards ? countOfArray(operand, span) : std::nullopt) return *count;
  const Ref target = expression(operand);
  if (project_.shapeOf(operand->getType()) == Shape::Iterator) return target;
  return store(operand, target, number(1, span), span, upwards ? ir::Op::Add : ir::Op::Subtract);
}

Lowering::Ref Lowering::unary(const UnaryOperator* applied) {
  const ir::Span span = spanOf(applied);
  const Expr* operand = applied->getSubExpr();
  if (applied->isIncrementDecrementOp()) return increment(operand, applied->isIncrementOp(), span);
  const Ref value = expression(operand);
  switch (applied->getOpcode()) {
    case UO_Deref:
      return applied->getType()->isCharType() ? element(value, span) : value;
    case UO_AddrOf:
      // Whoever gets the address may store a function there.
      if (const std::optional<Ref> slot = slotsLike(operand)) return assign(value, *slot, span);
      return value;
    case UO_LNot:
      if (builder()[value].kind == Kind::Binary && builder()[value].op == ir::Op::Equal) {
        builder()[value].op = ir::Op::NotEqual;
        return value;
      }
      return operation(Kind::Unary, ir::Op::Not, span, {value});
    case UO_Minus:
      return operation(Kind::Unary, ir::Op::Negate, span, {value});
    case UO_Not:
      return node(Kind::Unknown, span, {value});
    default:
      return value;
  }
}

Lowering::Ref Lowering::binary(BinaryOperatorKind kind, const Expr* left, const Expr* right, ir::Span span) {
  if (const std::optional<Ref> inBuffer = onTwoPointers(kind, left, right, span)) return *inBuffer;
  const Ref first = BinaryOperator::isComparisonOp(kind) ? comparedValue(left) : expression(left);
  const std::optional<Ref> limit = BinaryOperator::isComparisonOp(kind) ? constant(right) : std::nullopt;
  const Ref second = limit ? *limit : kind == BO_Assign ? callable(right) : expression(right);
  if (kind == BO_Assign) return store(left, first, orEmptyList(second, left->getType()), span, ir::Op::None);
  const bool isPosition = project_.shapeOf(left->getType()) == Shape::Iterator ||
                          (left->getType()->isPointerType() && !BinaryOperator::isCompoundAssignmentOp(kind));
  const bool movesPosition = isPosition && project_.shapeOf(right->getType()) == Shape::Number &&
                             llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign}, kind);
  if (movesPosition) return node(Kind::Block, span, {second, first});
  if (BinaryOperator::isCompoundAssignmentOp(kind)) {
    return store(left, first, second, span, opOf(BinaryOperator::getOpForCompoundAssignment(kind)));
  }
  const ir::Op op = opOf(kind);
  return op == ir::Op::None ? node(Kind::Block, span, {first, second})
                            : operation(Kind::Binary, op, span, {first, second});
}

Lowering::Ref Lowering::aggregate(QualType made, Arguments values, const FieldDecl* unionMember, ir::Span span) {
  const RecordDecl* record = made.isNull() ? nullptr : made->getAsRecordDecl();
  if (record == nullptr) {
    const Ref list = node(Kind::Array, span);
    const bool isTable = values.size() > kMaxNumbersKept && made->getPointeeOrArrayElementType()->isArithmeticType();
    if (!isTable) llvm::for_each(values, [&](const Expr* value) { builder().append(list, callable(value)); });
    return made->isArrayType() ? typed(list, made) : list;
  }
  if (fixedLength(made)) return typed(values.empty() ? node(Kind::Array, span) : expression(values.front()), made);
  if (llvm::any_of(record->fields(), isListHead)) return emptyList(span);

  const Ref all = node(Kind::Block, span);
  const Ref object = node(Kind::Object, span);
  const auto* derived = dyn_cast<CXXRecordDecl>(record);
  for (unsigned base = 0; derived != nullptr && !values.empty() && base < derived->getNumBases(); ++base) {
    builder().append(all, expression(values.front()));
    values = values.drop_front();
  }
  for (const FieldDecl* field : record->fields()) {
    if (field->isUnnamedBitField() || (unionMember != nullptr && field != unionMember)) continue;
    const Expr* value = values.empty() ? nullptr : values.front();
    if (!values.empty()) values = values.drop_front();
    const bool isGiven = value != nullptr && !isa<ImplicitValueInitExpr>(value);
    const Ref lowered = orEmptyList(isGiven ? fieldValue(field, value) : node(Kind::Null, span), field->getType());
    if (builder()[lowered].kind == Kind::Null) continue;
    const ir::Span at = builder()[lowered].span;
    project_.owns(field) ? builder().append(all, assign(symbol(field, at), lowered, at))
                         : builder().append(object, named(Kind::Property, plainName(field), at, {lowered}));
  }
  return builder().firstChild(all) == ir::kNone ? object : withChild(all, object);
}

}  // namespace stallcheck::cxx
