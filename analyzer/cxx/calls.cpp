#include "cxx/lowering.h"
#include "ir/cxx_flags.h"

namespace stallcheck::cxx {

using namespace clang;

namespace {

SourceLocation lastNameOf(const CallExpr* call) {
  if (const auto* applied = dyn_cast<CXXOperatorCallExpr>(call); applied != nullptr) {
    if (applied->getOperator() != OO_Call) return applied->getOperatorLoc();
    return bare(applied->getArg(0))->getExprLoc();
  }
  const Expr* callee = bare(call->getCallee());
  if (const auto* name = dyn_cast<DeclRefExpr>(callee)) return name->getLocation();
  return callee->getExprLoc();
}

bool isLambdaCall(const FunctionDecl* callee) {
  const auto* method = dyn_cast<CXXMethodDecl>(callee);
  return method != nullptr && method->getParent()->isLambda();
}

int fitOf(QualType parameter, QualType argument) {
  parameter = parameter.getNonReferenceType().getCanonicalType().getUnqualifiedType();
  argument = argument.getCanonicalType().getUnqualifiedType();
  if (parameter == argument) return 2;
  return parameter->isArithmeticType() == argument->isArithmeticType() ? 1 : 0;
}

// make_shared and emplace choose the constructor deep inside the library. It is among those that the unit refers to.
const CXXConstructorDecl* likeliestConstructor(const CXXRecordDecl* record, ArrayRef<const Expr*> arguments) {
  llvm::SmallVector<const FunctionDecl*, 8> candidates;
  for (const Decl* member : record->decls()) {
    if (const auto* inherited = dyn_cast<ConstructorUsingShadowDecl>(member)) member = inherited->getTargetDecl();
    if (const auto* generic = dyn_cast<FunctionTemplateDecl>(member)) {
      candidates.append(generic->spec_begin(), generic->spec_end());
    } else if (const auto* function = dyn_cast<FunctionDecl>(member)) {
      candidates.push_back(function);
    }
  }
  const CXXConstructorDecl* best = nullptr;
  std::pair bestFit(false, -1);
  for (const FunctionDecl* candidate : candidates) {
    const auto* constructor = dyn_cast<CXXConstructorDecl>(candidate);
    if (constructor == nullptr || constructor->isDeleted() || arguments.size() > constructor->getNumParams() ||
        arguments.size() < constructor->getMinRequiredArguments()) {
      continue;
    }
    std::pair fit(constructor->isReferenced(), 0);
    for (unsigned index = 0; index < arguments.size(); ++index) {
      fit.second += fitOf(constructor->getParamDecl(index)->getType(), arguments[index]->getType());
    }
    if (constructor->isCopyOrMoveConstructor() && fit.second < 2) continue;
    if (fit > bestFit) std::tie(best, bestFit) = std::pair(constructor, fit);
  }
  return best;
}

}  // namespace

Lowering::CallSite Lowering::siteOf(const Expr* whole, SourceLocation name, Arguments arguments) {
  while (!arguments.empty() && arguments.back()->isDefaultArgument()) arguments = arguments.drop_back();
  if (name.isInvalid()) name = whole->getBeginLoc();
  return {whole, nullptr, arguments, spanOf(name), spanOf({name, whole->getEndLoc()})};
}

Lowering::Ref Lowering::callOf(Ref callee, const CallSite& site, Kind kind) {
  if (site.receiver != nullptr) builder().append(callee, expression(site.receiver));
  const bool isLibrary = builder()[callee].kind == Kind::Global;
  const Ref made = node(kind, site.span, {callee});
  for (const Expr* argument : site.arguments) {
    const bool isData = argument->getType()->isScalarType() && !argument->getType()->isFunctionPointerType() &&
                        !context_.getLangOpts().CPlusPlus && !bare(argument)->getType()->isFunctionType();
    builder().append(made,
                     flagged(isLibrary ? libraryArgument(argument) : callable(argument), isData ? ir::kPlainData : 0));
  }
  return made;
}

Lowering::Ref Lowering::libraryCallOf(StringRef name, const CallSite& site, Kind kind) {
  return callOf(named(Kind::Global, name, site.name), site, kind);
}

Lowering::Ref Lowering::functionValue(const FunctionDecl* function, bool dispatches, ir::Span span) {
  if (!project_.owns(function)) return named(Kind::Global, project_.libraryName(function), span);
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  return symbol(function, span, dispatches && method != nullptr && method->isVirtual() ? StringRef(kVirtualSlot) : "");
}

// An object of a class with operator() is also a function, to whatever it is handed to.
Lowering::Ref Lowering::callable(const Expr* written) {
  Ref value = expression(written);
  const CXXRecordDecl* record = written != nullptr ? bare(written)->getType()->getAsCXXRecordDecl() : nullptr;
  if (record == nullptr || record->isLambda() || !record->hasDefinition() || !project_.owns(record)) return value;
  const ir::Span span = builder()[value].span;
  const auto add = [&](const FunctionDecl* method) {
    value = operation(Kind::Binary, ir::Op::Or, span, {value, functionValue(method, true, span)});
  };
  for (const NamedDecl* found : record->lookup(context_.DeclarationNames.getCXXOperatorName(OO_Call))) {
    if (const auto* method = dyn_cast<FunctionDecl>(found)) add(method);
    if (const auto* generic = dyn_cast<FunctionTemplateDecl>(found)) llvm::for_each(generic->specializations(), add);
  }
  return value;
}

Lowering::Ref Lowering::call(const CallExpr* written) {
  CallSite site = siteOf(written, lastNameOf(written), Arguments(written->getArgs(), written->getNumArgs()));
  const FunctionDecl* callee = written->getDirectCallee();
  if (callee == nullptr) {
    const auto* type = written->getCallee()->getType()->getPointeeOrArrayElementType()->getAs<FunctionProtoType>();
    return flagged(callOf(expression(written->getCallee()), site),
                   type != nullptr && !type->isVariadic() ? ir::kThroughPointer : 0);
  }
  if (const auto* applied = dyn_cast<CXXOperatorCallExpr>(written)) return operatorCall(applied, callee, site);
  if (const auto* literal = dyn_cast<UserDefinedLiteral>(written); literal != nullptr && !project_.owns(callee)) {
    if (literal->getLiteralOperatorKind() == UserDefinedLiteral::LOK_String) return expression(literal->getArg(0));
  }

  const auto* access = dyn_cast<MemberExpr>(written->getCallee()->IgnoreParenImpCasts());
  const auto* method = dyn_cast<CXXMethodDecl>(callee);
  if (access != nullptr && method != nullptr && method->isInstance()) site.receiver = access->getBase();
  const bool convertsValue = isa<CXXConversionDecl>(callee) && (isLambdaCall(callee) || !project_.owns(callee));
  if (convertsValue && site.receiver != nullptr) return expression(site.receiver);
  // A gRPC stub is generated under the user's names, so only its signature gives a blocking method away.
  if (site.receiver != nullptr && plainName(method->getParent()).starts_with("Stub") &&
      project_.libraryClass(callee->getReturnType()) == "grpc::Status") {
    return libraryCallOf("grpc::Stub::method", site);
  }

  const bool dispatches = access == nullptr || !access->hasQualifier();
  const Ref made = project_.owns(callee)
                       ? withOutputs(callOf(functionValue(callee, dispatches, site.name), site), callee, site)
                   : site.receiver != nullptr ? libraryMethod(method, site)
                                              : libraryFunction(callee, site);
  if (!callee->isNoReturn()) return project_.owns(callee) ? withInsertion(made, callee, site) : made;
  // C has no exceptions, so a function of its own that does not return ends the process.
  if (context_.getLangOpts().CPlusPlus || !project_.owns(callee)) return node(Kind::Throw, site.span, {made});
  return node(Kind::Block, site.span, {made, node(Kind::Call, site.span, {named(Kind::Global, "abort", site.name)})});
}

Lowering::Ref Lowering::operatorCall(const CXXOperatorCallExpr* written, const FunctionDecl* callee, CallSite site) {
  const OverloadedOperatorKind kind = written->getOperator();
  const Expr* first = written->getArg(0);
  const Expr* second = written->getNumArgs() > 1 ? written->getArg(1) : nullptr;
  const ir::Span span = spanOf(written);
  const Shape shape = project_.shapeOf(bare(first)->getType());
  const bool isOurs = project_.owns(callee) && !isLambdaCall(callee) && !(kind == OO_Equal && callee->isDefaulted());
  if (isOurs && !isa<CXXMethodDecl>(callee)) return callOf(functionValue(callee, true, site.name), site);

  if (!site.arguments.empty()) site.arguments = site.arguments.drop_front();
  if (kind == OO_Call && !isOurs) {
    // std::ranges::sort and its kin are objects.
    const auto* object = dyn_cast<DeclRefExpr>(bare(first));
    if (object != nullptr && !project_.owns(object->getDecl())) {
      return libraryCallOf(project_.libraryName(object->getDecl()), site);
    }
    if (shape != Shape::Other || !project_.libraryClass(first->getType()).starts_with("std::")) {
      return callOf(expression(first), site);
    }
  }
  site.receiver = first;
  if (isOurs) return callOf(functionValue(callee, true, site.name), site);
  if (kind == OO_Call) return libraryCallOf(project_.libraryName(callee), site);
  if (kind == OO_Subscript) return node(Kind::Index, span, {expression(first), expression(second)});
  if (kind == OO_PlusPlus || kind == OO_MinusMinus) return increment(first, kind == OO_PlusPlus, span);
  if (second == nullptr) {
    const Ref operand = expression(first);
    if (kind == OO_Exclaim) return operation(Kind::Unary, ir::Op::Not, span, {operand});
    return shape == Shape::Iterator && (kind == OO_Star || kind == OO_Arrow) ? element(operand, span) : operand;
  }
  if (shape == Shape::Stream && (kind == OO_LessLess || kind == OO_GreaterGreater)) {
    const bool parsesJson = kind == OO_GreaterGreater && project_.libraryClass(second->getType()) == "nlohmann::json";
    if (parsesJson) {
      const Ref parse = named(Kind::Global, "nlohmann::json::parse", site.name);
      return assign(expression(second), node(Kind::Call, site.span, {parse, expression(first)}), span);
    }
    return libraryCallOf(streamClass(first) + "::operator" + getOperatorSpelling(kind), site);
  }
  if (kind == OO_Coawait) return parts(written);
  return binary(BinaryOperator::getOverloadedOpcode(kind), first, second, span);
}

Lowering::Ref Lowering::construct(QualType made, const CXXConstructorDecl* constructor, const CallSite& site) {
  if (made->isArrayType()) return typed(node(Kind::Array, site.span), made);
  const CXXRecordDecl* record = made->getAsCXXRecordDecl();
  const bool copies = site.arguments.size() == 1 && context_.hasSameUnqualifiedType(site.arguments[0]->getType(), made);
  if (copies || (record == nullptr && !site.arguments.empty())) return expression(site.arguments.front());
  if (record == nullptr || !record->hasDefinition()) return node(Kind::Null, site.span);
  if (!project_.owns(record)) return libraryConstruct(made, site);

  if (constructor == nullptr) constructor = likeliestConstructor(record, site.arguments);
  if (constructor != nullptr && constructor->isInheritingConstructor()) {
    constructor = constructor->getInheritedConstructor().getConstructor();
  }
  if (constructor == nullptr || constructor->isTrivial()) return aggregate(made, site.arguments, nullptr, site.span);
  return callOf(functionValue(constructor, false, site.name), site, Kind::New);
}

Lowering::Ref Lowering::libraryConstruct(QualType made, const CallSite& site) {
  const std::string name = project_.libraryClass(made).str();
  const Arguments arguments = site.arguments;
  const auto isNumber = [&](size_t index) {
    return index < arguments.size() && project_.shapeOf(arguments[index]->getType()) == Shape::Number;
  };
  switch (const Shape shape = project_.shapeOf(made)) {
    case Shape::Duration:
      if (arguments.empty()) return number(0, site.span);
      if (!isNumber(0)) return expression(arguments[0]);
      return operation(Kind::Binary, ir::Op::Multiply, site.span,
                       {expression(arguments[0]), number(millisecondsPerTick(made), site.span)});
    case Shape::Iterator:
    case Shape::Wrapper:
    case Shape::Callable:
      return arguments.empty() ? node(Kind::Null, site.span) : callable(arguments[0]);
    case Shape::Pair:
      if (arguments.size() == 1) return expression(arguments[0]);
      if (arguments.size() != 2) break;
      return node(Kind::Block, site.span, {expression(arguments[0]), callable(arguments[1])});
    case Shape::Text:
    case Shape::Sequence:
      if (fixedLength(made)) return typed(node(Kind::Array, site.span), made);
      if (isNumber(0)) return libraryCallOf(name + "#count", site, Kind::New);
      if (arguments.size() == 2 && isNumber(1)) return libraryCallOf(name + "#slice", site, Kind::New);
      if (shape == Shape::Text && arguments.empty()) return named(Kind::String, "", site.span);
      if (arguments.size() == 1 && (shape == Shape::Text || isa<CXXStdInitializerListExpr>(bare(arguments[0])))) {
        const Ref value = expression(arguments[0]);
        // The list that fills a vector has a fixed length, but the vector has not.
        return shape == Shape::Sequence ? untyped(value) : value;
      }
      break;
    case Shape::Stream:
      if (arguments.empty() && StringRef(name).ends_with("fstream")) return node(Kind::Object, site.span);
      break;
    default:
      break;
  }
  return libraryCallOf(name, site, Kind::New);
}

std::optional<Lowering::Ref> Lowering::destroy(QualType destroyed, llvm::function_ref<Ref()> object, ir::Span span) {
  const CXXRecordDecl* record = destroyed.isNull() ? nullptr : destroyed->getAsCXXRecordDecl();
  const CXXDestructorDecl* destructor =
      record != nullptr && record->hasDefinition() && project_.owns(record) ? record->getDestructor() : nullptr;
  if (destructor == nullptr || !(destructor->isUserProvided() || destructor->isVirtual())) return std::nullopt;
  return node(Kind::Call, span, {withChild(functionValue(destructor, true, span), object())});
}

// A call that did not compile, perhaps for want of a header. A C function can still be known by its name.
Lowering::Ref Lowering::unresolvedCall(const RecoveryExpr* broken) {
  const ArrayRef<const Expr*> pieces = broken->subExpressions();
  const Expr* callee = pieces.empty() ? nullptr : bare(pieces.front());
  if (const auto* lookup = dyn_cast_or_null<UnresolvedLookupExpr>(callee)) {
    const CallSite site = siteOf(broken, lookup->getNameLoc(), pieces.drop_front());
    if (lookup->getNumDecls() == 0 && lookup->getQualifier() == nullptr) {
      return libraryCallOf(lookup->getName().getAsString(), site);
    }
    const auto* only = lookup->getNumDecls() == 1 ? dyn_cast<FunctionDecl>(*lookup->decls_begin()) : nullptr;
    if (only != nullptr) return callOf(functionValue(only, true, site.name), site);
  }
  const auto* name = dyn_cast_or_null<DeclRefExpr>(callee);
  if (name == nullptr || !isa<FunctionDecl>(name->getDecl())) return parts(broken);
  return callOf(expression(name), siteOf(broken, name->getLocation(), pieces.drop_front()));
}

}  // namespace stallcheck::cxx
