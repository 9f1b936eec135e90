#include <llvm/Support/SaveAndRestore.h>

#include "cxx/lowering.h"
#include "ir/cxx_flags.h"

namespace stallcheck::cxx {

using namespace clang;

namespace {

bool isCopyOrMove(const FunctionDecl* function) {
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function)) return constructor->isCopyOrMoveConstructor();
  return function->getOverloadedOperator() == OO_Equal;
}

}  // namespace

void Lowering::run() {
  for (const Decl* declared : context_.getTranslationUnitDecl()->noload_decls()) declaration(declared);
  for (; !postponed_.empty(); postponed_.pop_front()) {
    const auto* field = dyn_cast<FieldDecl>(postponed_.front());
    field != nullptr ? defineFieldInitialiser(field) : declaration(postponed_.front());
  }
}

void Lowering::declaration(const Decl* declared) {
  if (declared == nullptr || isa<FieldDecl>(declared) || project_.fileAt(declared->getLocation()) == nullptr) return;
  if (!visited_.insert(declared).second) return;
  if (const auto* functions = dyn_cast<FunctionTemplateDecl>(declared)) {
    for (const FunctionDecl* instance : functions->specializations()) declaration(instance);
  } else if (const auto* classes = dyn_cast<ClassTemplateDecl>(declared)) {
    for (const CXXRecordDecl* instance : classes->specializations()) declaration(instance);
  } else if (const auto* befriended = dyn_cast<FriendDecl>(declared)) {
    declaration(befriended->getFriendDecl());
  } else if (declared->isTemplated()) {
    return;
  } else if (const auto* function = dyn_cast<FunctionDecl>(declared)) {
    function->doesThisDeclarationHaveABody() ? defineFunction(function) : declaration(function->getDefinition());
  } else if (const auto* variable = dyn_cast<VarDecl>(declared)) {
    defineGlobal(variable);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(declared)) {
    const auto* record = dyn_cast<CXXRecordDecl>(declared);
    if (record != nullptr && record->isLambda()) return;
    for (const Decl* inner : llvm::cast<DeclContext>(declared)->decls()) declaration(inner);
  }
}

bool Lowering::enterFileOf(SourceLocation location) {
  file_ = project_.fileAt(location);
  if (file_ == nullptr) return false;
  variables_.clear();
  body_ = nullptr;
  definitionSpan_ = spanOf(location);
  return true;
}

void Lowering::define(Ref target, Ref value, uint16_t flags) {
  builder().append(file_->topLevel, flagged(node(Kind::Assign, definitionSpan_, {target, value}), flags));
}

void Lowering::defineFunction(const FunctionDecl* defined) {
  if (defined->getBody() == nullptr || defined->isTrivial() || !project_.owns(defined)) return;
  if (defined->isDefaulted() && isCopyOrMove(defined)) return;
  // An instantiation lies where its template is declared, which need not be where its body is.
  const FunctionDecl* pattern = defined->getTemplateInstantiationPattern();
  const FunctionDecl* written = pattern != nullptr ? pattern : defined;
  if (!enterFileOf(written->getLocation())) return;

  const uint32_t flags = (isa<CXXConstructorDecl>(defined) ? ir::kConstructor : 0U) |
                         (defined->isMain() ? ir::kProgramStart : 0U) |
                         (defined->isExternallyVisible() ? 0U : ir::kInternal);
  const ir::Span span = spanOf(written->getSourceRange());
  define(symbol(defined, definitionSpan_), function(defined, displayName(defined), flags, span));
  const auto* method = dyn_cast<CXXMethodDecl>(defined);
  if (method != nullptr && method->isVirtual()) defineOverrides(method, method);
}

void Lowering::defineOverrides(const CXXMethodDecl* method, const CXXMethodDecl* overridden) {
  const ir::Span span = definitionSpan_;
  if (project_.owns(overridden)) {
    define(symbol(overridden, span, kVirtualSlot), symbol(method, span), 0);
  } else {
    define(named(Kind::Global, project_.libraryName(overridden), span), symbol(method, span), ir::kOverrides);
  }
  // The base of a gRPC service is generated under the user's names, so only its parameter gives it away.
  if (method == overridden && method->size_overridden_methods() > 0 && method->getNumParams() > 0 &&
      project_.libraryClass(method->getParamDecl(0)->getType()->getPointeeType()) == "grpc::CallbackServerContext") {
    define(named(Kind::Global, "grpc::CallbackService::method", span), symbol(method, span), ir::kOverrides);
  }
  for (const CXXMethodDecl* inherited : overridden->overridden_methods()) defineOverrides(method, inherited);
}

void Lowering::defineGlobal(const VarDecl* variable) {
  const bool isDefinition = variable->hasInit() || variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
  if (!isDefinition || !project_.owns(variable) || !enterFileOf(variable->getLocation())) return;
  if (!variable->hasInit() && variable->getAnyInitializer() != nullptr) return;
  define(symbol(variable, definitionSpan_), initialValue(variable));
}

void Lowering::defineFieldInitialiser(const FieldDecl* field) {
  if (!visited_.insert(field).second || !enterFileOf(field->getLocation())) return;
  const Ref compute =
      syntheticFunction(definitionSpan_, 0, [&](Ref) { return expression(field->getInClassInitializer()); });
  define(symbol(field, definitionSpan_, kDefaultValue), compute);
}

Lowering::Ref Lowering::function(const FunctionDecl* defined, const std::string& name, uint32_t flags, ir::Span span) {
  const Stmt* body = defined->getBody();
  if (const auto* coroutine = dyn_cast<CoroutineBodyStmt>(body)) {
    body = coroutine->getBody();
    flags |= ir::kAsync;
  }
  const uint32_t index = builder().addFunction(name.empty() ? ir::kNone : builder().intern(name), flags);
  const llvm::SaveAndRestore inFunction(function_, index);
  const llvm::SaveAndRestore inBody(body_, body_ != nullptr ? body_ : body);

  const Ref made = builder().add(Kind::Function, span, index);
  for (const ParmVarDecl* parameter : defined->parameters()) {
    const ir::Span at = spanOf(parameter->getLocation());
    const Ref lowered = builder().add(Kind::Parameter, at, variableOf(parameter));
    if (const std::optional<Ref> annotation = type(parameter->getType(), at)) builder().append(lowered, *annotation);
    builder().append(made, lowered);
  }

  const Ref statements = node(Kind::Block, spanOf(body));
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(defined)) {
    for (const CXXCtorInitializer* each : constructor->inits()) builder().append(statements, memberInitialiser(each));
  }
  const Ref written = statement(body);
  const bool isPlain = builder().firstChild(statements) == ir::kNone && builder()[written].kind == Kind::Block;
  return withChild(made, isPlain ? written : withChild(statements, written));
}

Lowering::Ref Lowering::syntheticFunction(ir::Span span, uint32_t flags, llvm::function_ref<Ref(Ref function)> result) {
  const llvm::SaveAndRestore inFunction(function_, builder().addFunction(ir::kNone, flags));
  const Ref made = builder().add(Kind::Function, span, function_);
  const Ref value = result(made);
  return withChild(made, node(Kind::Block, span, {node(Kind::Return, span, {value})}));
}

Lowering::Ref Lowering::memberInitialiser(const CXXCtorInitializer* initialiser) {
  const FieldDecl* field = initialiser->getAnyMember();
  if (field == nullptr) return expression(initialiser->getInit());
  const ir::Span span = initialiser->isWritten() ? spanOf(initialiser->getSourceLocation()) : definitionSpan_;
  const Ref target = withChild(symbol(field, span), node(Kind::This, span));
  return assign(target, orEmptyList(fieldValue(field, initialiser->getInit()), field->getType()), span);
}

// A default that stands in another file is computed by a function of that file's module, where its spans belong.
Lowering::Ref Lowering::fieldValue(const FieldDecl* field, const Expr* value) {
  if (!isa<CXXDefaultInitExpr>(value->IgnoreImplicit())) return callable(value);
  if (field->getInClassInitializer() == nullptr) return node(Kind::Unknown, definitionSpan_);
  if (project_.fileAt(field->getLocation()) == file_) return callable(field->getInClassInitializer());
  postponed_.push_back(field);
  return node(Kind::Call, definitionSpan_, {symbol(field, definitionSpan_, kDefaultValue)});
}

Lowering::Ref Lowering::lambda(const LambdaExpr* written) {
  const ir::Span span = spanOf(written);
  const Ref captures = node(Kind::Block, span);
  for (const LambdaCapture& capture : written->captures()) {
    if (!written->isInitCapture(&capture)) continue;
    if (const auto* variable = dyn_cast<VarDecl>(capture.getCapturedVar())) builder().append(captures, local(variable));
  }

  llvm::SmallVector<const FunctionDecl*, 2> instances;
  if (const FunctionTemplateDecl* generic = written->getDependentCallOperator()) {
    instances.append(generic->spec_begin(), generic->spec_end());
    llvm::erase_if(instances, [](const FunctionDecl* instance) { return instance->getBody() == nullptr; });
  }
  // Where nothing instantiates a generic lambda, the part of it that does not depend on its parameters is still known.
  if (instances.empty() && written->getCallOperator()->getBody() != nullptr) {
    instances.push_back(written->getCallOperator());
  }
  std::optional<Ref> value;
  for (const FunctionDecl* instance : instances) {
    const Ref one = function(instance, "", ir::kLexicalThis, span);
    value = value ? node(Kind::If, span, {node(Kind::Unknown, span), *value, one}) : one;
  }
  if (!value) value = node(Kind::Unknown, span);
  return builder().firstChild(captures) == ir::kNone ? *value : withChild(captures, *value);
}

Lowering::Ref Lowering::local(const VarDecl* variable) {
  const ir::Span span = spanOf({variable->getLocation(), variable->getEndLoc()});
  const ir::Span name = spanOf(variable->getLocation());
  if (variable->hasExternalStorage()) return node(Kind::Block, span);
  // A default member initialiser is lowered once for each constructor, and with it the locals of its lambdas.
  variables_.erase(variable);
  const Ref target = reference(variable, name);
  const Ref made = flagged(node(Kind::Assign, span, {target, initialValue(variable)}),
                           variable->isStaticLocal() ? ir::kOnce : ir::kDeclaration);
  return isa<DecompositionDecl>(variable) ? node(Kind::Block, span, {made, bindings(variable)}) : made;
}

Lowering::Ref Lowering::bindings(const VarDecl* variable) {
  const Ref all = node(Kind::Block, spanOf(variable->getSourceRange()));
  const auto* decomposition = dyn_cast<DecompositionDecl>(variable);
  if (decomposition == nullptr) return all;
  const bool isPair = project_.shapeOf(variable->getType()) == Shape::Pair;
  for (const BindingDecl* binding : decomposition->bindings()) {
    const ir::Span span = spanOf(binding->getLocation());
    const bool isValueOfPair = isPair && binding == decomposition->bindings().back();
    const bool isField = binding->getHoldingVar() == nullptr && binding->getBinding() != nullptr;
    const Ref value = isValueOfPair ? reference(variable, span)
                      : isField     ? expression(binding->getBinding())
                                    : node(Kind::Unknown, span);
    builder().append(all, flagged(node(Kind::Assign, span, {reference(binding, span), value}), ir::kDeclaration));
  }
  return all;
}

Lowering::Ref Lowering::initialValue(const VarDecl* variable) {
  const ir::Span span = spanOf(variable->getLocation());
  const QualType declared = variable->getType();
  if (variable->hasInit()) {
    const Ref value = orEmptyList(expression(variable->getInit()), declared);
    return fixedLength(declared) ? typed(value, declared) : value;
  }
  if (declared->isArrayType()) return typed(node(Kind::Array, span), declared);
  if (declared->isRecordType()) return aggregate(declared, {}, nullptr, span);
  if (variable->hasGlobalStorage() && declared->isArithmeticType()) return number(0, span);
  return variable->hasGlobalStorage() ? orEmptyList(node(Kind::Null, span), declared) : node(Kind::Null, span);
}

std::optional<Lowering::Ref> Lowering::type(QualType annotated, ir::Span span) {
  const auto sized = [&](ir::Op op) {
    const Ref made = operation(Kind::Type, op, span, {});
    // An array of one or none at the end of a struct stands for one of any length.
    const uint64_t length = fixedLength(annotated).value_or(0);
    builder()[made].value = length > 1 && length < ir::kNone ? static_cast<uint32_t>(length) : ir::kNone;
    return made;
  };
  switch (project_.shapeOf(annotated)) {
    case Shape::Number:
    case Shape::Duration:
      return operation(Kind::Type, ir::Op::NumberType, span, {});
    case Shape::Text:
      return sized(ir::Op::TextType);
    case Shape::Sequence:
      return sized(ir::Op::ListType);
    case Shape::Other:
      break;
    default:
      return std::nullopt;
  }
  const StringRef name = project_.libraryClass(annotated->isPointerType() ? annotated->getPointeeType() : annotated);
  if (name.empty()) return std::nullopt;
  return operation(Kind::Type, ir::Op::NamedType, span, {named(Kind::Global, name, span)});
}

Lowering::Ref Lowering::typed(Ref value, QualType annotated) {
  if (builder()[value].kind == Kind::Typed) return value;
  const ir::Span span = builder()[value].span;
  const std::optional<Ref> annotation = type(annotated, span);
  return annotation ? node(Kind::Typed, span, {value, *annotation}) : value;
}

uint32_t Lowering::variableOf(const ValueDecl* variable) {
  const auto [slot, isNew] = variables_.try_emplace(variable);
  const StringRef name = plainName(variable);
  if (isNew) slot->second = builder().addVariable(name.empty() ? ir::kNone : builder().intern(name), function_);
  return slot->second;
}

ir::Span Lowering::spanOf(SourceRange range) {
  if (project_.fileAt(range.getBegin()) != file_) return definitionSpan_;
  const SourceManager& sources = context_.getSourceManager();
  const auto endOf = [&](SourceLocation token) {
    token = sources.getFileLoc(token);
    return project_.offsetOf(token) + Lexer::MeasureTokenLength(token, sources, context_.getLangOpts());
  };
  const uint32_t begin = project_.offsetOf(range.getBegin());
  SourceLocation last = range.getEnd();
  // What ends in the text of a macro reaches to the end of the macro's use.
  while (last.isMacroID() && range.getBegin() != range.getEnd()) {
    last = sources.isMacroArgExpansion(last) ? sources.getImmediateSpellingLoc(last)
                                             : sources.getImmediateExpansionRange(last).getEnd();
  }
  const bool endsAfter = project_.fileAt(last) == file_ && project_.offsetOf(last) >= begin;
  return {begin, endOf(endsAfter ? last : range.getBegin())};
}

Lowering::Nesting::Nesting(Lowering& lowering, const Stmt* at) : lowering_(lowering) {
  if (++lowering.depth_ <= kMaxDepth || std::exchange(lowering.reportedDepth_, true)) return;
  lowering.project_.addProblem(at->getBeginLoc(), "code nested more than " + std::to_string(kMaxDepth) +
                                                      " deep was skipped; the rest of the file was analysed");
}

}  // namespace stallcheck::cxx
