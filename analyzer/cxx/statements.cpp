#include "cxx/lowering.h"

namespace stallcheck::cxx {

using namespace clang;

namespace {

const CallExpr* callTo(const Expr* expression, std::initializer_list<StringRef> names) {
  const auto* call = dyn_cast_or_null<CallExpr>(bare(expression));
  return call != nullptr && isAmong(plainName(call->getDirectCallee()), names) ? call : nullptr;
}

// The test that keeps a loop going: the first of `a && b`, split in two when it is a comparison.
std::pair<const Expr*, const Expr*> leadingTest(const Expr* test) {
  test = bare(test);
  if (const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(test)) {
    return {bare(rewritten->getLHS()), bare(rewritten->getRHS())};
  }
  if (const auto* binary = dyn_cast<BinaryOperator>(test)) {
    if (binary->getOpcode() == BO_LAnd) return leadingTest(binary->getLHS());
    if (binary->isComparisonOp()) return {bare(binary->getLHS()), bare(binary->getRHS())};
  }
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(test); call != nullptr && call->isComparisonOp()) {
    return {bare(call->getArg(0)), bare(call->getArg(1))};
  }
  return {test, nullptr};
}

// `while (getline(stream, line))` and its kin take one piece of their source in each turn.
const Expr* consumedSource(const Expr* test) {
  const Expr* source = nullptr;
  findIn<CallExpr>(test, [&](const CallExpr* call) {
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee == nullptr || call->getNumArgs() == 0) return false;
    const StringRef name = plainName(callee);
    if (name == "fgets" || (name == "getline" && !callee->isInStdNamespace())) {
      source = call->getArg(call->getNumArgs() - 1);
    } else if ((isa<CXXOperatorCallExpr>(call) && callee->getOverloadedOperator() == OO_GreaterGreater) ||
               isAmong(name, {"getline", "strsep", "evbuffer_readln", "readdir", "sqlite3_step", "mysql_fetch_row"})) {
      source = call->getArg(0);
    }
    return source != nullptr && !isa<CallExpr>(bare(source));
  });
  return source;
}

bool stepsAlongList(const Stmt* tree) {
  const auto isLink = [](const MemberExpr* use) { return namesNeighbour(use->getMemberDecl()); };
  const auto isStep = [](const CallExpr* call) { return namesNeighbour(call->getDirectCallee()); };
  return findIn<MemberExpr>(tree, isLink) != nullptr || findIn<CallExpr>(tree, isStep) != nullptr;
}

const Expr* valueGivenTo(const ValueDecl* variable, const Stmt* tree) {
  if (const auto* declarations = dyn_cast_or_null<DeclStmt>(tree)) {
    return llvm::is_contained(declarations->decls(), variable) ? cast<VarDecl>(variable)->getInit() : nullptr;
  }
  const auto* assignment = findIn<BinaryOperator>(tree, [&](const BinaryOperator* binary) {
    return binary->getOpcode() == BO_Assign && variableIn(binary->getLHS()) == variable;
  });
  return assignment != nullptr ? assignment->getRHS() : nullptr;
}

}  // namespace

Lowering::Ref Lowering::statement(const Stmt* written) {
  if (written == nullptr) return node(Kind::Block, definitionSpan_);
  const ir::Span span = spanOf(written);
  const Nesting nesting(*this, written);
  if (nesting.tooDeep()) return node(Kind::Unknown, span);

  if (const auto* value = dyn_cast<Expr>(written)) {
    // Nothing keeps this future, so its destructor waits for the task at once.
    const CallExpr* task = callTo(value, {"async"});
    if (task == nullptr || !task->getDirectCallee()->isInStdNamespace()) return expression(value);
    return node(Kind::Call, span, {named(Kind::Global, "std::future::~future", span, {expression(value)})});
  }
  switch (written->getStmtClass()) {
    case Stmt::CompoundStmtClass:
      return block(llvm::cast<CompoundStmt>(written));
    case Stmt::DeclStmtClass:
      return declarations(llvm::cast<DeclStmt>(written));
    case Stmt::IfStmtClass:
      return branch(llvm::cast<IfStmt>(written));
    case Stmt::SwitchStmtClass:
      return switchStatement(llvm::cast<SwitchStmt>(written));
    case Stmt::CXXTryStmtClass:
      return tryStatement(llvm::cast<CXXTryStmt>(written));
    case Stmt::DoStmtClass:
      return doLoop(llvm::cast<DoStmt>(written));
    case Stmt::CXXForRangeStmtClass:
      return rangeLoop(llvm::cast<CXXForRangeStmt>(written));
    case Stmt::WhileStmtClass: {
      const auto* each = llvm::cast<WhileStmt>(written);
      return loop({nullptr, each->getConditionVariable(), each->getCond(), nullptr, each->getBody(),
                   spanOf({each->getWhileLoc(), each->getRParenLoc()})});
    }
    case Stmt::ForStmtClass: {
      const auto* each = llvm::cast<ForStmt>(written);
      return loop({each->getInit(), each->getConditionVariable(), each->getCond(), each->getInc(), each->getBody(),
                   spanOf({each->getForLoc(), each->getRParenLoc()})});
    }
    case Stmt::ReturnStmtClass:
    case Stmt::CoreturnStmtClass: {
      const auto* plain = dyn_cast<ReturnStmt>(written);
      const Expr* value = plain != nullptr ? plain->getRetValue() : llvm::cast<CoreturnStmt>(written)->getOperand();
      return value != nullptr ? node(Kind::Return, span, {expression(value)}) : node(Kind::Return, span);
    }
    case Stmt::BreakStmtClass:
      return node(Kind::Break, span);
    case Stmt::ContinueStmtClass:
      return node(Kind::Continue, span);
    case Stmt::GotoStmtClass:
    case Stmt::IndirectGotoStmtClass:
      return flagged(node(Kind::Break, span), ir::kFar);
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass:
      return statement(llvm::cast<SwitchCase>(written)->getSubStmt());
    default: {
      const Ref all = node(Kind::Block, span);
      for (const Stmt* child : written->children()) builder().append(all, statement(child));
      return all;
    }
  }
}

Lowering::Ref Lowering::declarations(const DeclStmt* written) {
  llvm::SmallVector<Ref, 2> made;
  for (const Decl* declared : written->decls()) {
    if (const auto* variable = dyn_cast<VarDecl>(declared)) made.push_back(local(variable));
    if (isa<CXXRecordDecl>(declared)) postponed_.push_back(declared);
  }
  if (made.size() == 1) return made.front();
  const Ref all = node(Kind::Block, spanOf(written));
  for (const Ref one : made) builder().append(all, one);
  return all;
}

Lowering::Ref Lowering::block(const CompoundStmt* compound) {
  const Ref all = node(Kind::Block, spanOf(compound));
  for (const Stmt* each : compound->body()) {
    builder().append(all, statement(each));
    // A destructor runs on every way out of the block, so it stands where no early return can skip it.
    const auto* declared = dyn_cast<DeclStmt>(each);
    const auto* variable =
        declared != nullptr && declared->isSingleDecl() ? dyn_cast<VarDecl>(declared->getSingleDecl()) : nullptr;
    if (variable == nullptr || !variable->hasLocalStorage() || variable->isNRVOVariable()) continue;
    const ir::Span span = spanOf(variable->getLocation());
    if (const auto end = destroy(variable->getType(), [&] { return reference(variable, span); }, span)) {
      builder().append(all, *end);
    }
  }
  return all;
}

// The initialiser of an `if`, a `switch` or a loop, in a Block that the rest is then appended to; kNone without one.
Lowering::Ref Lowering::opening(const Stmt* initialiser) {
  return initialiser != nullptr ? node(Kind::Block, spanOf(initialiser), {statement(initialiser)}) : ir::kNone;
}

Lowering::Ref Lowering::afterOpening(Ref start, Ref rest) {
  if (start == ir::kNone) return rest;
  builder()[start].span.end = std::max(builder()[start].span.end, builder()[rest].span.end);
  return withChild(start, rest);
}

Lowering::Ref Lowering::condition(const VarDecl* declared, const Expr* test) {
  if (test == nullptr) return node(Kind::Null, definitionSpan_);
  if (declared == nullptr) return expression(test);
  return node(Kind::Block, spanOf(declared->getSourceRange()), {local(declared), expression(test)});
}

Lowering::Ref Lowering::branch(const IfStmt* choice) {
  const ir::Span span = spanOf(choice);
  const Ref start = opening(choice->getInit() != nullptr ? choice->getInit() : choice->getConditionVariableDeclStmt());
  const VarDecl* declared = choice->getInit() != nullptr ? choice->getConditionVariable() : nullptr;
  const Expr* test = choice->getCond();
  bool taken = false;
  const bool isFixed = test != nullptr && !test->isValueDependent() && !test->HasSideEffects(context_) &&
                       test->EvaluateAsBooleanCondition(taken, context_);
  Ref made = 0;
  if (isFixed) {
    made = statement(taken ? choice->getThen() : choice->getElse());
  } else {
    made = node(Kind::If, span, {condition(declared, test), statement(choice->getThen())});
    if (choice->getElse() != nullptr) builder().append(made, statement(choice->getElse()));
  }
  return afterOpening(start, made);
}

Lowering::Ref Lowering::switchStatement(const SwitchStmt* choice) {
  const ir::Span span = spanOf(choice);
  const Ref start = opening(choice->getInit());
  const Ref made = node(Kind::Switch, span, {condition(choice->getConditionVariable(), choice->getCond())});
  std::optional<Ref> open;
  const auto add = [&](const Stmt* each) {
    while (const auto* label = dyn_cast_or_null<SwitchCase>(each)) {
      const auto* test = dyn_cast<CaseStmt>(label);
      const ir::Span at = spanOf({label->getKeywordLoc(), label->getColonLoc()});
      open = node(Kind::Case, at, {test != nullptr ? expression(test->getLHS()) : node(Kind::Null, at)});
      builder().append(made, *open);
      each = label->getSubStmt();
    }
    if (open) builder().append(*open, statement(each));
  };
  const auto* compound = dyn_cast_or_null<CompoundStmt>(choice->getBody());
  compound != nullptr ? static_cast<void>(llvm::for_each(compound->body(), add)) : add(choice->getBody());
  return afterOpening(start, made);
}

Lowering::Ref Lowering::tryStatement(const CXXTryStmt* attempt) {
  const ir::Span span = spanOf(attempt);
  const Ref body = statement(attempt->getTryBlock());
  std::optional<Ref> handlers;
  for (unsigned index = 0; index < attempt->getNumHandlers(); ++index) {
    const Ref handler = statement(attempt->getHandler(index)->getHandlerBlock());
    handlers = handlers ? node(Kind::If, span, {node(Kind::Unknown, span), *handlers, handler}) : handler;
  }
  return node(Kind::Try, span, {body, handlers ? *handlers : node(Kind::Null, span), node(Kind::Null, span)});
}

Lowering::Ref Lowering::doLoop(const DoStmt* written) {
  const ir::Span head = spanOf({written->getWhileLoc(), written->getRParenLoc()});
  const Expr* test = written->getCond();
  bool repeats = true;
  if (test->isValueDependent() || !test->EvaluateAsBooleanCondition(repeats, context_) || repeats) {
    const Ref body = statement(written->getBody());
    return flagged(node(Kind::Loop, head, {expression(test), node(Kind::Null, head), body}), ir::kBodyFirst);
  }
  if (const std::optional<Ref> known = queueMacro(written)) return *known;
  const Ref body = statement(written->getBody());
  if (findIn<BreakStmt>(written->getBody(), [](const BreakStmt*) { return true; }) == nullptr) return body;
  // `do … while (0)` is no loop, but its `break` needs something to leave.
  const Ref only = node(Kind::Case, head, {node(Kind::Null, head), body});
  return node(Kind::Switch, spanOf(written), {node(Kind::Null, head), only});
}

Lowering::Ref Lowering::rangeLoop(const CXXForRangeStmt* written) {
  const ir::Span head = spanOf({written->getForLoc(), written->getRParenLoc()});
  const Ref start = opening(written->getInit());
  const VarDecl* variable = written->getLoopVariable();
  const Expr* range = written->getRangeInit();
  Ref collection = range != nullptr ? expression(range) : node(Kind::Unknown, head);
  if (range != nullptr && fixedLength(range->getType())) collection = typed(collection, range->getType());
  const Ref item = reference(variable, spanOf(variable->getLocation()));
  const Ref body = isa<DecompositionDecl>(variable)
                       ? node(Kind::Block, spanOf(written), {bindings(variable), statement(written->getBody())})
                       : statement(written->getBody());
  const Ref made = node(Kind::ForEach, head, {item, collection, body});
  return afterOpening(start, made);
}

Lowering::Ref Lowering::loop(const LoopParts& parts) {
  const ir::Span head = parts.head;
  const Ref start = opening(parts.start);
  const Ref test = condition(parts.declared, parts.test);
  const Ref step = parts.step != nullptr ? expression(parts.step) : node(Kind::Null, head);
  const Ref body = statement(parts.body);
  Ref made = 0;
  if (const Expr* collection = traversedCollection(parts)) {
    const Ref item = builder().add(Kind::Variable, head, builder().addVariable(ir::kNone, function_));
    const ir::Span whole{head.begin, std::max(head.end, builder()[body].span.end)};
    made = node(Kind::ForEach, head, {item, expression(collection), node(Kind::Block, whole, {test, body, step})});
  } else {
    made = node(Kind::Loop, head, {test, step, body});
  }
  return afterOpening(start, made);
}

// The expression is lowered a second time, so it is one that calls nothing of the project's.
const Expr* Lowering::traversedCollection(const LoopParts& parts) {
  if (parts.test == nullptr) return nullptr;
  const auto isRepeatable = [&](const Expr* value) {
    const auto isOurs = [&](const CallExpr* call) {
      return call->getDirectCallee() == nullptr || project_.owns(call->getDirectCallee());
    };
    return value != nullptr && findIn<CallExpr>(value, isOurs) == nullptr;
  };
  const Expr* source = consumedSource(parts.declared != nullptr ? parts.declared->getInit() : parts.test);
  if (isRepeatable(source) && project_.shapeOf(source->getType()) != Shape::Number) return source;

  if (const Expr* container = iteratedContainer(parts); isRepeatable(container)) return container;
  const auto [cursor, limit] = leadingTest(parts.test);
  if (const CallExpr* end = limit != nullptr ? callTo(limit, {"end", "cend", "rend", "crend", "constEnd"}) : nullptr) {
    const auto* method = dyn_cast<CXXMemberCallExpr>(end);
    const Expr* container = method != nullptr        ? method->getImplicitObjectArgument()
                            : end->getNumArgs() == 1 ? end->getArg(0)
                                                     : nullptr;
    if (variableIn(cursor) != nullptr) return isRepeatable(container) ? container : cursor;
  }
  const ValueDecl* variable = variableIn(cursor);
  if (variable == nullptr) return nullptr;
  if (limit != nullptr && project_.shapeOf(variable->getType()) == Shape::Iterator) return cursor;

  const bool advances = valueGivenTo(variable, parts.step) != nullptr
                            ? stepsAlongList(parts.step) || stepsAlongList(parts.test) || stepsAlongList(parts.body)
                            : valueGivenTo(variable, parts.body) != nullptr && stepsAlongList(parts.body);
  if (!isPointerToStruct(variable->getType()) || !advances) return nullptr;
  const Expr* first = valueGivenTo(variable, parts.start);
  return isRepeatable(first) ? first : cursor;
}

}  // namespace stallcheck::cxx
