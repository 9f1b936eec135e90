// Library calls that a model cannot describe by name alone. Where only the types or the code nearby tell two uses
// apart, the name gets a `#variant`, and the model says what that variant does. rules/habits/cxx.toml has the names.
#include <csignal>

#include <sys/socket.h>
#include "cxx/lowering.h"
#include "habits/habits.h"

namespace stallcheck::cxx {

using namespace clang;

namespace {

bool namesWorkers(const Expr* context) {
  const auto* executor = dyn_cast<CXXMemberCallExpr>(bare(context));
  const StringRef name =
      plainName(declarationOf(objectOf(executor != nullptr ? executor->getImplicitObjectArgument() : context)));
  return isListed(name.lower(), "cxx.worker-names");
}

bool endsProgram(const Expr* signal, const ASTContext& context) {
  const std::optional<llvm::APSInt> number =
      signal->isValueDependent() ? std::nullopt : signal->getIntegerConstantExpr(context);
  return number && (*number == SIGINT || *number == SIGTERM || *number == SIGQUIT);
}

// The signals that an asio::signal_set is given where it is declared, in its class's constructors, and in `nearby`.
std::vector<const Expr*> signalsOf(const ValueDecl* set, const Stmt* nearby) {
  std::vector<const Expr*> signals;
  const auto addConstructed = [&](const Expr* start) {
    const auto* made = dyn_cast_or_null<CXXConstructExpr>(bare(start));
    for (unsigned index = 1; made != nullptr && index < made->getNumArgs(); ++index)
      if (!made->getArg(index)->isDefaultArgument()) signals.push_back(made->getArg(index));
  };
  const auto addAdded = [&](const Stmt* body) {
    findIn<CXXMemberCallExpr>(body, [&](const CXXMemberCallExpr* call) {
      if (isListed(plainName(call->getMethodDecl()), "cxx.signal-adders") &&
          declarationOf(call->getImplicitObjectArgument()) == set) {
        signals.push_back(call->getArg(0));
      }
      return false;
    });
  };
  addAdded(nearby);
  if (const auto* variable = dyn_cast_or_null<VarDecl>(set)) addConstructed(variable->getAnyInitializer());
  const auto* field = dyn_cast_or_null<FieldDecl>(set);
  if (field == nullptr) return signals;
  addConstructed(field->getInClassInitializer());
  for (const CXXConstructorDecl* declared : cast<CXXRecordDecl>(field->getParent())->ctors()) {
    const auto* constructor = cast_or_null<CXXConstructorDecl>(declared->getDefinition());
    if (constructor == nullptr) continue;
    addAdded(constructor->getBody());
    for (const CXXCtorInitializer* each : constructor->inits()) {
      if (each->getMember() == field) addConstructed(each->getInit());
    }
  }
  return signals;
}

// The method that Qt's SLOT(name()) names.
const CXXMethodDecl* slotNamed(const Expr* text, const CXXRecordDecl* record) {
  const auto* literal = findIn<StringLiteral>(text, [](const StringLiteral* each) { return each->isOrdinary(); });
  if (literal == nullptr || !literal->getString().starts_with("1") || record == nullptr || !record->hasDefinition()) {
    return nullptr;
  }
  const StringRef name = literal->getString().drop_front().split('(').first.trim();
  for (const CXXMethodDecl* method : record->methods()) {
    if (plainName(method) == name) return method;
  }
  for (const CXXBaseSpecifier& base : record->bases()) {
    if (const CXXMethodDecl* inherited = slotNamed(text, base.getType()->getAsCXXRecordDecl())) return inherited;
  }
  return nullptr;
}

}  // namespace

const char* Lowering::methodVariant(StringRef fullName, QualType object, const CallSite& site) {
  if (isListed(fullName, "cxx.result-getters")) {
    return wasCalledOn(site, site.receiver, "cxx.result-waits") ? "#ready" : "";
  }
  if (isListed(fullName, "cxx.stream-calls")) return isKept(site.receiver) ? "#kept" : "";
  if (isListed(fullName, "cxx.inserts")) {
    const auto isEnd = [](const CallExpr* call) { return isListed(plainName(call->getDirectCallee()), "cxx.ends"); };
    return findIn<CallExpr>(site.arguments.front(), isEnd) != nullptr ? "#end" : "";
  }
  if (isListed(fullName, "cxx.posts")) return namesWorkers(site.receiver) ? "#pool" : "";
  if (isListed(fullName, "cxx.signal-waits")) {
    const std::vector<const Expr*> signals = signalsOf(declarationOf(site.receiver), body_);
    const bool endsAll = llvm::all_of(signals, [&](const Expr* signal) { return endsProgram(signal, context_); });
    return !signals.empty() && endsAll ? "#shutdown" : "";
  }
  if (isListed(fullName, "cxx.message-bodies")) {
    const TemplateArgument* isRequest = templateArgument(object, 0);
    const bool isKnown = isRequest != nullptr && isRequest->getKind() == TemplateArgument::Integral;
    return isKnown && isRequest->getAsIntegral() != 0 ? "#request" : "";
  }
  return isListed(fullName, "cxx.device-reads") && isListed(project_.libraryClass(object), "cxx.socket-classes")
             ? "#socket"
             : "";
}

// A stream socket that this function made without SOCK_NONBLOCK, and gave to nothing that could set that since.
bool Lowering::isFreshBlockingSocket(const Expr* descriptor, const CallSite& site) {
  const auto isMadeBy = [&](const Expr* value) {
    const auto* call = dyn_cast_or_null<CallExpr>(bare(value));
    if (call == nullptr || call->getNumArgs() != 3 ||
        !isListed(plainName(call->getDirectCallee()), "cxx.socket-makers"))
      return false;
    const auto constantAt = [&](unsigned position) {
      return call->getArg(position)->isValueDependent() ? std::nullopt
                                                        : call->getArg(position)->getIntegerConstantExpr(context_);
    };
    const std::optional<llvm::APSInt> family = constantAt(0);
    const std::optional<llvm::APSInt> type = constantAt(1);
    if (family && *family == AF_UNIX) return false;
    // The type that `getaddrinfo` gives has no flags.
    return type ? (type->getExtValue() & ~SOCK_CLOEXEC) == SOCK_STREAM : isa<MemberExpr>(bare(call->getArg(1)));
  };
  const auto* variable = dyn_cast_or_null<VarDecl>(variableIn(descriptor));
  const auto makesIt = [&](const BinaryOperator* each) {
    return each->getOpcode() == BO_Assign && isSame(each->getLHS(), descriptor) && isMadeBy(each->getRHS());
  };
  if ((variable == nullptr || !isMadeBy(variable->getInit())) && findIn<BinaryOperator>(body_, makesIt) == nullptr)
    return false;
  return findIn<CallExpr>(body_, [&](const CallExpr* call) {
           return spanOf(call).begin < site.span.begin && call != site.whole &&
                  !isListed(plainName(call->getDirectCallee()), "cxx.socket-preparers") &&
                  llvm::any_of(call->arguments(), [&](const Expr* argument) { return isSame(argument, descriptor); });
         }) == nullptr;
}

// Whether a stream outlives the present function, which then need not be the one that opened it.
bool Lowering::isKept(const Expr* stream) {
  const ValueDecl* holder = declarationOf(objectOf(stream));
  const auto* variable = dyn_cast_or_null<VarDecl>(holder);
  if (holder == nullptr || !project_.owns(holder) || (variable != nullptr && variable->hasLocalStorage())) return false;
  const auto opens = [](const CallExpr* call) { return isListed(plainName(call->getDirectCallee()), "cxx.openers"); };
  return findIn<CallExpr>(body_, opens) == nullptr;
}

// Anywhere in the present definition, or only ahead of `site` when that is given.
bool Lowering::wasCalledOn(const CallSite& site, const Expr* object, std::string_view methods) {
  return findIn<CXXMemberCallExpr>(body_, [&](const CXXMemberCallExpr* call) {
           return isListed(plainName(call->getMethodDecl()), methods) &&
                  (site.whole == nullptr || spanOf(call).begin < site.span.begin) &&
                  isSame(objectOf(call->getImplicitObjectArgument()), objectOf(object));
         }) != nullptr;
}

// A coroutine does not start where it is called, but where co_spawn's executor first resumes it.
Lowering::Ref Lowering::spawn(StringRef name, const CallSite& site) {
  const Expr* task = site.arguments[1];
  if (!isListed(project_.libraryClass(task->getType()), "cxx.coroutines")) return libraryCallOf(name, site);
  const ir::Span span = spanOf(task);
  const Ref made =
      node(Kind::Call, site.span, {named(Kind::Global, name, site.name), libraryArgument(site.arguments[0])});
  builder().append(made, syntheticFunction(span, ir::kLexicalThis | ir::kAsync,
                                           [&](Ref) { return node(Kind::Await, span, {expression(task)}); }));
  for (const Expr* argument : site.arguments.drop_front(2)) builder().append(made, libraryArgument(argument));
  return made;
}

// Qt names a slot last, or last before the kind of connection, and its object just before it.
Lowering::Ref Lowering::connect(StringRef name, const CallSite& site) {
  Arguments arguments = site.arguments;
  bool isDirect = false;
  if (arguments.back()->getType()->isEnumeralType()) {
    isDirect = isListed(plainName(declarationOf(arguments.back())), "cxx.direct-connections");
    arguments = arguments.drop_back();
  }
  if (arguments.size() < 2) return libraryCallOf(name, site);
  const Expr* before = arguments[arguments.size() - 2];
  const Expr* object = bare(before)->getType()->getPointeeCXXRecordDecl() != nullptr ? before : site.receiver;
  const bool isLast = isListed(plainName(declarationOf(objectOf(arguments[1]))), "cxx.quit-signals");
  const bool isMoved = object != nullptr && !isDirect && wasCalledOn({}, object, "cxx.thread-movers");
  const Ref made = node(Kind::Call, site.span,
                        {named(Kind::Global,
                               name.str() + (isMoved  ? "#thread"
                                             : isLast ? "#shutdown"
                                                      : ""),
                               site.name)});
  for (const Expr* argument : arguments.drop_back()) builder().append(made, expression(argument));
  const CXXMethodDecl* slot = object != nullptr && arguments.back()->getType()->isPointerType()
                                  ? slotNamed(arguments.back(), bare(object)->getType()->getPointeeCXXRecordDecl())
                                  : nullptr;
  return withChild(made,
                   slot != nullptr ? functionValue(slot, true, spanOf(arguments.back())) : callable(arguments.back()));
}

// libev's macros register a callback by assigning a field of the watcher.
std::optional<Lowering::Ref> Lowering::watcherCallback(const BinaryOperator* assignment) {
  const auto* field = dyn_cast<MemberExpr>(bare(assignment->getLHS()));
  if (field == nullptr || !isListed(plainName(field->getMemberDecl()), "cxx.watcher-callbacks")) return std::nullopt;
  const StringRef watcher =
      project_.libraryClass(context_.getRecordType(llvm::cast<RecordDecl>(field->getMemberDecl()->getDeclContext())));
  if (!isListed(watcher, "cxx.watchers")) return std::nullopt;
  const auto* signal = findIn<BinaryOperator>(body_, [&](const BinaryOperator* other) {
    const auto* set = dyn_cast<MemberExpr>(bare(other->getLHS()));
    return set != nullptr && isListed(plainName(set->getMemberDecl()), "cxx.signal-fields") &&
           isSame(set->getBase(), field->getBase());
  });
  const bool isShutdown = signal != nullptr && endsProgram(signal->getRHS(), context_);
  const ir::Span span = spanOf(assignment);
  const Ref callee = named(Kind::Global, watcher.str() + (isShutdown ? "_init#shutdown" : "_init"), span);
  return node(Kind::Call, span, {callee, expression(field->getBase()), expression(assignment->getRHS())});
}

// libev's C++ watchers name their callback in a template argument, or else call the object that they are given.
std::optional<Lowering::Ref> Lowering::watcherMethod(const CXXMethodDecl* set, StringRef watcher,
                                                     const CallSite& site) {
  const TemplateArgumentList* arguments = set->getTemplateSpecializationArgs();
  if (arguments == nullptr || arguments->size() == 0) return std::nullopt;
  const TemplateArgument& last = arguments->asArray().back();
  const FunctionDecl* callback =
      last.getKind() == TemplateArgument::Declaration ? dyn_cast<FunctionDecl>(last.getAsDecl()) : nullptr;
  const CXXRecordDecl* functor =
      last.getKind() == TemplateArgument::Type ? last.getAsType()->getAsCXXRecordDecl() : nullptr;
  if (functor != nullptr && functor->hasDefinition()) {
    const auto call = llvm::find_if(
        functor->methods(), [](const CXXMethodDecl* method) { return method->getOverloadedOperator() == OO_Call; });
    if (call != functor->method_end()) callback = *call;
  }
  if (callback == nullptr) return std::nullopt;
  const StringRef kind = watcher.rsplit("::").second;
  const std::string name = "ev_" + (kind == "sig" || kind.empty() ? "watcher" : kind.str()) + "_init";
  return node(
      Kind::Call, site.span,
      {named(Kind::Global, name, site.name), expression(site.receiver), functionValue(callback, true, site.name)});
}

// Models tell some calls apart by the class of an argument. Every executor of a thread pool counts as the pool.
Lowering::Ref Lowering::libraryArgument(const Expr* argument) {
  if (const std::optional<Ref> folded = constant(argument)) return *folded;
  const Ref value = callable(argument);
  for (QualType type = argument->getType(); !type.isNull(); type = typeArgument(templateArgument(type, 0))) {
    const StringRef name = project_.libraryClass(type);
    if (isListed(name, "cxx.pools") || (isListed(name, "cxx.contexts") && namesWorkers(argument))) {
      const ir::Span span = spanOf(argument);
      const Ref pool = operation(Kind::Type, ir::Op::NamedType, span,
                                 {named(Kind::Global, habits::list("cxx.pools").all()[0], span)});
      return node(Kind::Typed, span, {value, pool});
    }
    if (!isListed(name, "cxx.executor-wrappers")) break;
  }
  const bool tellsSomething =
      argument->getType()->isRecordType() && project_.shapeOf(argument->getType()) == Shape::Other;
  return tellsSomething || fixedLength(argument->getType()) ? typed(value, argument->getType()) : value;
}

}  // namespace stallcheck::cxx
