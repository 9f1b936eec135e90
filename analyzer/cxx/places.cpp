// What assignments mean beyond their face: output parameters, and the lists and arrays that C code keeps by hand.
#include "cxx/lowering.h"

namespace stallcheck::cxx {

using namespace clang;

namespace {

// `value`, from `*value` and `&value`.
const Expr* withoutIndirection(const Expr* value) {
  const auto* applied = dyn_cast<UnaryOperator>(bare(value));
  const bool isIndirect = applied != nullptr && llvm::is_contained({UO_Deref, UO_AddrOf}, applied->getOpcode());
  return isIndirect ? applied->getSubExpr() : value;
}

}  // namespace

bool isInGlobal(const Expr* place) {
  if (const auto* field = dyn_cast<MemberExpr>(bare(place))) return !field->isArrow() && isInGlobal(field->getBase());
  const auto* variable = dyn_cast_or_null<VarDecl>(variableIn(place));
  return variable != nullptr && variable->hasGlobalStorage();
}

const ValueDecl* variableIn(const Expr* expression) {
  const auto* use = dyn_cast_or_null<DeclRefExpr>(bare(expression));
  return use != nullptr ? use->getDecl() : nullptr;
}

bool namesNeighbour(const NamedDecl* declared) {
  const StringRef name = plainName(declared);
  return name.contains_insensitive("next") || name.contains_insensitive("prev");
}

bool isPointerToStruct(QualType type) { return type->isPointerType() && type->getPointeeType()->isRecordType(); }

Lowering::Ref Lowering::assign(Ref target, Ref value, ir::Span span, ir::Op op) {
  target = untyped(target);
  const bool isPlace =
      llvm::is_contained({Kind::Variable, Kind::Symbol, Kind::Member, Kind::Index}, builder()[target].kind);
  return isPlace ? operation(Kind::Assign, op, span, {target, value}) : node(Kind::Block, span, {target, value});
}

Lowering::Ref Lowering::store(const Expr* place, Ref target, Ref value, ir::Span span, ir::Op op) {
  const auto* parameter = dyn_cast_or_null<ParmVarDecl>(variableIn(withoutIndirection(place)));
  if (parameter != nullptr && isOutput(parameter) && !context_.hasSameType(place->getType(), parameter->getType())) {
    const auto* owner = llvm::cast<FunctionDecl>(parameter->getDeclContext());
    const Ref made = assign(target, value, span, op);
    return assign(outputOf(owner, parameter->getFunctionScopeIndex(), span), made, span);
  }
  // Only a map, or a library's document, makes room for the element that it is asked for.
  const auto* subscript = dyn_cast<CXXOperatorCallExpr>(bare(place));
  const Shape container = subscript != nullptr && subscript->getOperator() == OO_Subscript
                              ? project_.shapeOf(subscript->getArg(0)->getType())
                              : Shape::Sequence;
  const bool isInPlace =
      builder()[target].kind == Kind::Index && container != Shape::Keyed && container != Shape::Other;
  return flagged(assign(target, value, span, op), isInPlace ? ir::kInPlace : 0);
}

// Numbers and texts are values to the analysis, so what a function writes through a pointer or a reference to one goes
// back to its callers by a Symbol of its own.
bool Lowering::isOutput(const ParmVarDecl* parameter) {
  const QualType type = parameter->getType();
  if (!isa<FunctionDecl>(parameter->getDeclContext()) || !(type->isPointerType() || type->isLValueReferenceType()))
    return false;
  const QualType pointee = type->getPointeeType();
  const Shape shape = project_.shapeOf(pointee);
  return !pointee.isConstQualified() && !pointee->isCharType() && (shape == Shape::Number || shape == Shape::Text);
}

Lowering::Ref Lowering::outputOf(const FunctionDecl* function, unsigned position, ir::Span span) {
  return symbol(function, span, "output " + std::to_string(position));
}

Lowering::Ref Lowering::withOutputs(Ref call, const FunctionDecl* callee, const CallSite& site) {
  const Ref all = node(Kind::Block, site.span);
  for (unsigned index = 0; index < std::min<size_t>(callee->getNumParams(), site.arguments.size()); ++index) {
    const ParmVarDecl* parameter = callee->getParamDecl(index);
    const Expr* place = bare(withoutIndirection(site.arguments[index]));
    const auto* field = dyn_cast<MemberExpr>(place);
    const bool isPlain = isa<DeclRefExpr, CXXThisExpr>(field != nullptr ? bare(field->getBase()) : place);
    if (!isOutput(parameter) || !isPlain || place->getType()->isArrayType()) continue;
    const ir::Span span = spanOf(place);
    builder().append(all, assign(expression(place), outputOf(callee, index, span), span));
  }
  return builder().firstChild(all) == ir::kNone ? call : withChild(all, call);
}

// `count++`, in a function that also fills `items[count]`: the count is then as large as the array can get.
std::optional<Lowering::Ref> Lowering::countOfArray(const Expr* count, ir::Span span) {
  if (!isInGlobal(count) || !count->getType()->isIntegerType()) return std::nullopt;
  const auto* slot = findIn<ArraySubscriptExpr>(body_, [&](const ArraySubscriptExpr* each) {
    const auto* step = dyn_cast<UnaryOperator>(bare(each->getIdx()));
    return isSame(step != nullptr ? step->getSubExpr() : each->getIdx(), count);
  });
  if (slot == nullptr) return std::nullopt;
  if (const std::optional<uint64_t> capacity = fixedLength(bare(slot->getBase())->getType())) {
    return assign(
        expression(count),
        operation(Kind::Binary, ir::Op::Or, span, {expression(count), number(static_cast<double>(*capacity), span)}),
        span);
  }
  const auto reallocates = [](const CallExpr* call) { return plainName(call->getDirectCallee()).contains("realloc"); };
  if (findIn<CallExpr>(body_, reallocates) == nullptr) return std::nullopt;

  const auto* field = dyn_cast<MemberExpr>(bare(count));
  const ValueDecl* counter = field != nullptr ? field->getMemberDecl() : variableIn(count);
  const auto items = [&] { return symbol(counter, span, "items"); };
  define(items(), emptyList(span));
  const Ref insert =
      node(Kind::Call, span, {named(Kind::Global, "linked_list::insert", span, {items()}), node(Kind::Unknown, span)});
  return node(Kind::Block, span,
              {insert, assign(expression(count), named(Kind::Member, "length", span, {items()}), span)});
}

// The node whose link `member` is: `node` in both `node->next` and `node->entries.tqe_next`.
const Expr* Lowering::nodeOf(const MemberExpr* member) {
  const auto* outer = dyn_cast<MemberExpr>(bare(member->getBase()));
  return member->isArrow() || outer == nullptr ? member->getBase() : nodeOf(outer);
}

// A null pointer to a list's node is where that list begins to exist.
Lowering::Ref Lowering::orEmptyList(Ref value, QualType place) {
  if (builder()[value].kind != Kind::Null || !isPointerToStruct(place)) return value;
  const RecordDecl* record = place->getPointeeType()->getAsRecordDecl();
  const auto isLink = [&](const FieldDecl* field) {
    return namesNeighbour(field) && context_.hasSameUnqualifiedType(field->getType(), place);
  };
  return project_.owns(record) && llvm::any_of(record->fields(), isLink) ? emptyList(builder()[value].span) : value;
}

bool Lowering::isListHead(const ValueDecl* field) {
  const StringRef name = plainName(field);
  return name.ends_with("h_first") || name.ends_with("h_last") || name == "rbh_root";
}

bool Lowering::isListLink(const MemberExpr* member) {
  if (!namesNeighbour(member->getMemberDecl()) || !isPointerToStruct(member->getType())) return false;
  const QualType holder = nodeOf(member)->getType();
  return holder->getPointeeOrArrayElementType()->getAsRecordDecl() ==
         member->getType()->getPointeeType()->getAsRecordDecl();
}

// The statements of <sys/queue.h>, whose pointer shuffling says nothing but "this list grows" or "it shrinks".
std::optional<Lowering::Ref> Lowering::queueMacro(const DoStmt* expansion) {
  if (!expansion->getDoLoc().isMacroID()) return std::nullopt;
  const auto [family, action] =
      Lexer::getImmediateMacroName(expansion->getDoLoc(), context_.getSourceManager(), context_.getLangOpts())
          .split('_');
  if (!isAmong(family, {"LIST", "SLIST", "STAILQ", "SIMPLEQ", "TAILQ", "CIRCLEQ"})) return std::nullopt;
  const ir::Span span = spanOf(expansion);
  const auto* head =
      findIn<MemberExpr>(expansion, [](const MemberExpr* use) { return isListHead(use->getMemberDecl()); });
  const auto* link = findIn<MemberExpr>(expansion, isListLink);
  if (head == nullptr) return std::nullopt;
  if (action == "INIT") return assign(expression(head), emptyList(span), span);
  if (link == nullptr || !action.starts_with("INSERT"))
    return node(Kind::Call, span, {named(Kind::Global, "linked_list::change", span, {expression(head)})});
  const Ref insert = named(Kind::Global, "linked_list::insert", span, {expression(head)});
  return node(Kind::Call, span, {insert, expression(nodeOf(link))});
}

// `head = node`, in a function that also sets `node->next = head` or `last->next = node`.
std::optional<Lowering::Ref> Lowering::listInsertion(const BinaryOperator* assignment) {
  const Expr* head = assignment->getLHS();
  const Expr* added = assignment->getRHS();
  if (!isPointerToStruct(head->getType()) || variableIn(added) == nullptr) return std::nullopt;
  if (const auto* field = dyn_cast<MemberExpr>(bare(head)); field != nullptr && isListLink(field)) return std::nullopt;
  const auto linksThem = [&](const BinaryOperator* other) {
    const auto* link = other->getOpcode() == BO_Assign ? dyn_cast<MemberExpr>(bare(other->getLHS())) : nullptr;
    if (link == nullptr || !isListLink(link)) return false;
    return (isSame(nodeOf(link), added) && isSame(other->getRHS(), head)) || isSame(other->getRHS(), added);
  };
  if (findIn<BinaryOperator>(body_, linksThem) == nullptr) return std::nullopt;
  const ir::Span span = spanOf(assignment);
  return node(Kind::Call, span,
              {named(Kind::Global, "linked_list::insert", span, {expression(head)}), expression(added)});
}

bool Lowering::isSame(const Expr* left, const Expr* right) {
  llvm::FoldingSetNodeID first;
  llvm::FoldingSetNodeID second;
  bare(left)->Profile(first, context_, /*Canonical=*/true);
  bare(right)->Profile(second, context_, /*Canonical=*/true);
  return first == second;
}

}  // namespace stallcheck::cxx
