// Library calls that a model cannot describe by name alone. Where only the types or the code nearby tell two uses
// apart, the name gets a `#variant`, and the model says what that variant does.
#include <csignal>

#include "cxx/lowering.h"

namespace stallcheck::cxx {

using namespace clang;

namespace {

constexpr unsigned kMaxBoundParameters = 4;

StringRef lastPart(StringRef name) { return name.substr(name.rfind(':') + 1); }

bool isBound(StringRef name) {
  return isAmong(name,
                 {"begin", "end", "cbegin", "cend", "rbegin", "rend", "crbegin", "crend", "constBegin", "constEnd"});
}

// N for std::placeholders::_N and Boost's and Asio's like.
std::optional<unsigned> placeholderNumber(QualType type) {
  if (type->isPointerType()) type = type->getPointeeType();
  if (const auto* maker = type->getAs<FunctionType>()) type = maker->getReturnType();
  const TemplateArgument* position = templateArgument(type, 0);
  if (position == nullptr || position->getKind() != TemplateArgument::Integral) return std::nullopt;
  if (!isAmong(plainName(type->getAsCXXRecordDecl()), {"_Placeholder", "__ph", "arg"})) return std::nullopt;
  return position->getAsIntegral().getLimitedValue(kMaxBoundParameters + 1);
}

QualType typeArgument(const TemplateArgument* argument) {
  return argument != nullptr && argument->getKind() == TemplateArgument::Type ? argument->getAsType() : QualType();
}

const ValueDecl* declarationOf(const Expr* value) {
  value = bare(value);
  if (const auto* use = dyn_cast<DeclRefExpr>(value)) return use->getDecl();
  const auto* use = dyn_cast<MemberExpr>(value);
  return use != nullptr ? use->getMemberDecl() : nullptr;
}

// `worker`, from `worker`, `&worker` and `worker.get()`.
const Expr* objectOf(const Expr* value) {
  value = bare(value);
  if (const auto* address = dyn_cast<UnaryOperator>(value)) return objectOf(address->getSubExpr());
  if (const auto* arrow = dyn_cast<CXXOperatorCallExpr>(value)) return objectOf(arrow->getArg(0));
  const auto* getter = dyn_cast<CXXMemberCallExpr>(value);
  return getter != nullptr && plainName(getter->getMethodDecl()) == "get"
             ? objectOf(getter->getImplicitObjectArgument())
             : value;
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
      signals.push_back(made->getArg(index));
  };
  const auto addAdded = [&](const Stmt* body) {
    findIn<CXXMemberCallExpr>(body, [&](const CXXMemberCallExpr* call) {
      if (plainName(call->getMethodDecl()) == "add" && declarationOf(call->getImplicitObjectArgument()) == set) {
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

Lowering::Ref Lowering::libraryFunction(const FunctionDecl* callee, const CallSite& site) {
  const std::string& fullName = project_.libraryName(callee);
  const StringRef name = lastPart(fullName);
  const StringRef space = StringRef(fullName).split("::").first;
  const Arguments arguments = site.arguments;
  const bool isStandard = space == "std" || space == "boost";

  if (isStandard && isAmong(name, {"make_shared", "make_unique", "make_optional"})) {
    const QualType made = typeArgument(templateArgument(site.whole->getType(), 0));
    if (!made.isNull()) return construct(made, nullptr, site);
  }
  if (arguments.empty()) return libraryCallOf(fullName, site);
  const Expr* first = arguments.front();
  if (isStandard && name == "make_pair") return libraryConstruct(site.whole->getType(), site);
  if (isStandard && name == "invoke") {
    CallSite rest = site;
    rest.arguments = arguments.drop_front(first->getType()->isMemberPointerType() ? 2 : 1);
    return callOf(callable(first), rest);
  }
  if (isStandard && name == "bind") return bind(site, false);
  if (isAmong(name, {"bind_front", "bind_front_handler", "bind_handler"})) return bind(site, name != "bind_handler");

  const bool isItsArgument =
      (isStandard && arguments.size() == 1 &&
       (isBound(name) || name.ends_with("_cast") ||
        isAmong(name, {"move", "forward", "ref", "cref", "addressof", "as_const", "data", "mem_fn", "back_inserter",
                       "make_move_iterator", "next", "prev"}))) ||
      (space == "asio" && arguments.size() == 1 && isAmong(name, {"buffer", "dynamic_buffer"})) || fullName == "expect";
  if (isItsArgument) return callable(first);
  if (isStandard && arguments.size() == 1) {
    CallSite method = site;
    method.receiver = first;
    method.arguments = {};
    if (isAmong(name, {"size", "ssize", "empty"})) return *valueMethod(name == "empty" ? name : "size", method);
  }
  if (fullName == "strlen") return named(Kind::Member, "length", spanOf(site.whole), {expression(first)});
  if (fullName == "asio::co_spawn" && arguments.size() > 1) return spawn(fullName, site);
  if (isAmong(fullName, {"QObject::connect", "QTimer::singleShot"})) return connect(fullName, site);
  if (fullName == "std::getline") {
    const std::string stream = streamClass(first);
    return libraryCallOf(
        stream + (stream.ends_with("fstream") && isKept(first) ? "::getline#kept" : "::getline#string"), site);
  }
  if (isAmong(fullName, {"fread", "fgets", "getline", "fscanf", "fflush"}) &&
      isKept(fullName == "fscanf" ? first : arguments.back())) {
    return libraryCallOf(fullName + "#kept", site);
  }
  return libraryCallOf(fullName, site);
}

// Whether a stream outlives the present function, which then need not be the one that opened it.
bool Lowering::isKept(const Expr* stream) {
  const ValueDecl* holder = declarationOf(objectOf(stream));
  const auto* variable = dyn_cast_or_null<VarDecl>(holder);
  if (holder == nullptr || !project_.owns(holder) || (variable != nullptr && variable->hasLocalStorage())) return false;
  const auto opens = [](const CallExpr* call) { return plainName(call->getDirectCallee()).ends_with("open"); };
  return findIn<CallExpr>(body_, opens) == nullptr;
}

Lowering::Ref Lowering::libraryMethod(const CXXMethodDecl* callee, const CallSite& site) {
  const StringRef name = plainName(callee);
  if (const std::optional<Ref> value = valueMethod(name, site)) return *value;

  // The standard library declares many methods in bases that are its own secret.
  const QualType receiver = site.receiver->IgnoreParenImpCasts()->getType();
  const QualType object = receiver->isPointerType() ? receiver->getPointeeType() : receiver;
  const Shape shape = project_.shapeOf(object);
  const std::string owner = shape == Shape::Stream ? streamClass(site.receiver) : project_.libraryClass(object).str();
  const std::string fullName =
      owner.starts_with("std::") && !name.empty() ? owner + "::" + name.str() : project_.libraryName(callee);

  if (shape == Shape::Sequence && name.starts_with("emplace_")) return emplace(fullName, object, site);
  if (fullName == "QObject::connect") return connect(fullName, site);
  return libraryCallOf(fullName + methodVariant(fullName, object, site), site);
}

const char* Lowering::methodVariant(StringRef fullName, QualType object, const CallSite& site) {
  const auto [owner, name] = fullName.rsplit("::");
  if (owner.ends_with("future") && name == "get") {
    return wasCalledOn(site, site.receiver, {"wait", "wait_for", "wait_until"}) ? "#ready" : "";
  }
  if (owner.ends_with("fstream") && isAmong(name, {"read", "getline", "flush"}))
    return isKept(site.receiver) ? "#kept" : "";
  if (isAmong(fullName, {"std::vector::insert", "std::deque::insert"})) {
    const auto isEnd = [](const CallExpr* call) { return plainName(call->getDirectCallee()).ends_with("end"); };
    return findIn<CallExpr>(site.arguments.front(), isEnd) != nullptr ? "#end" : "";
  }
  if (fullName == "asio::signal_set::async_wait") {
    const std::vector<const Expr*> signals = signalsOf(declarationOf(site.receiver), body_);
    const bool endsAll = llvm::all_of(signals, [&](const Expr* signal) { return endsProgram(signal, context_); });
    return !signals.empty() && endsAll ? "#shutdown" : "";
  }
  if (fullName == "beast::http::message::body") {
    const TemplateArgument* isRequest = templateArgument(object, 0);
    const bool isKnown = isRequest != nullptr && isRequest->getKind() == TemplateArgument::Integral;
    return isKnown && isRequest->getAsIntegral() != 0 ? "#request" : "";
  }
  return owner == "QIODevice" && name.starts_with("read") && project_.libraryClass(object).ends_with("Socket")
             ? "#socket"
             : "";
}

// Methods that only look at or into a value.
std::optional<Lowering::Ref> Lowering::valueMethod(StringRef name, const CallSite& site) {
  const QualType receiver = site.receiver->getType();
  const Shape shape = project_.shapeOf(receiver->isPointerType() ? receiver->getPointeeType() : receiver);
  const ir::Span span = spanOf(site.whole);
  const auto object = [&] { return expression(site.receiver); };
  const bool isCollection = shape == Shape::Text || shape == Shape::Sequence || shape == Shape::Keyed;
  if (shape == Shape::Wrapper && isAmong(name, {"store", "reset"}) && !site.arguments.empty()) {
    return assign(object(), expression(site.arguments.front()), span);
  }
  if (shape == Shape::Wrapper && name == "load") return object();
  if (isCollection && name == "at" && site.arguments.size() == 1) {
    return node(Kind::Index, span, {object(), expression(site.arguments.front())});
  }
  if (!site.arguments.empty()) return std::nullopt;

  if (isAmong(name, {"shared_from_this", "weak_from_this"}) || (shape == Shape::Stream && name == "str") ||
      (shape == Shape::Wrapper && isAmong(name, {"get", "value", "lock", "release", "has_value", "data"}))) {
    return object();
  }
  if (shape == Shape::Duration && name == "count") {
    return operation(Kind::Binary, ir::Op::Divide, span, {object(), number(millisecondsPerTick(receiver), span)});
  }
  if (isBound(name) || (isCollection && isAmong(name, {"data", "c_str", "constData"}))) {
    return fixedLength(receiver) ? typed(object(), receiver) : object();
  }
  if (isCollection && isAmong(name, {"front", "back", "top"})) return element(object(), span);
  if (const auto length = fixedLength(receiver); length && name == "size")
    return number(static_cast<double>(*length), span);
  if (isAmong(name, {"size", "length"})) return named(Kind::Member, "length", span, {object()});
  if (!isAmong(name, {"empty", "isEmpty"})) return std::nullopt;
  return operation(Kind::Binary, ir::Op::Equal, span,
                   {named(Kind::Member, "length", span, {object()}), number(0, span)});
}

Lowering::Ref Lowering::emplace(StringRef name, QualType container, const CallSite& site) {
  const QualType item = typeArgument(templateArgument(container, 0));
  if (item.isNull()) return libraryCallOf(name, site);
  const Ref callee = named(Kind::Global, name, site.name, {expression(site.receiver)});
  CallSite inner = site;
  inner.receiver = nullptr;
  return node(Kind::Call, site.span, {callee, construct(item, nullptr, inner)});
}

// The bound arguments are computed at once, into hidden variables that a new function then passes on.
Lowering::Ref Lowering::bind(const CallSite& site, bool appendsParameters) {
  const ir::Span span = spanOf(site.whole);
  const Ref all = node(Kind::Block, span);
  const auto hidden = [&] { return builder().addVariable(ir::kNone, function_); };
  const auto use = [&](uint32_t variable, const Expr* at) {
    return builder().add(Kind::Variable, spanOf(at), variable);
  };
  const Expr* target = site.arguments.front();
  const bool isNamed = isa_and_nonnull<FunctionDecl>(declarationOf(objectOf(target)));
  llvm::SmallVector<uint32_t, 8> saved;
  for (const Expr* argument : site.arguments) {
    const bool isSaved = argument == target ? !isNamed : !placeholderNumber(argument->getType());
    saved.push_back(isSaved ? hidden() : ir::kNone);
    if (!isSaved) continue;
    builder().append(all, flagged(assign(use(saved.back(), argument), callable(argument), span), ir::kDeclaration));
  }

  return withChild(all, syntheticFunction(span, ir::kLexicalThis, [&](Ref function) {
                     llvm::SmallVector<uint32_t, kMaxBoundParameters> parameters;
                     while (parameters.size() < kMaxBoundParameters) {
                       parameters.push_back(hidden());
                       builder().append(function, builder().add(Kind::Parameter, span, parameters.back()));
                     }
                     const Ref callee = isNamed ? expression(target) : use(saved.front(), target);
                     const Ref made = node(Kind::Call, spanOf(target), {callee});
                     for (size_t index = 1; index < saved.size(); ++index) {
                       const Expr* argument = site.arguments[index];
                       const unsigned position = placeholderNumber(argument->getType()).value_or(0) - 1;
                       const uint32_t variable = position < kMaxBoundParameters ? parameters[position] : saved[index];
                       const Ref value = variable != ir::kNone ? use(variable, argument) : node(Kind::Unknown, span);
                       const bool isReceiver = index == 1 && target->getType()->isMemberPointerType();
                       if (!isReceiver || isNamed) builder().append(isReceiver ? callee : made, value);
                     }
                     if (appendsParameters)
                       llvm::for_each(parameters, [&](uint32_t each) { builder().append(made, use(each, target)); });
                     return made;
                   }));
}

// A coroutine does not start where it is called, but where co_spawn's executor first resumes it.
Lowering::Ref Lowering::spawn(StringRef name, const CallSite& site) {
  const Expr* task = site.arguments[1];
  if (project_.libraryClass(task->getType()) != "asio::awaitable") return libraryCallOf(name, site);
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
    isDirect = plainName(declarationOf(arguments.back())) == "DirectConnection";
    arguments = arguments.drop_back();
  }
  if (arguments.size() < 2) return libraryCallOf(name, site);
  const Expr* before = arguments[arguments.size() - 2];
  const Expr* object = bare(before)->getType()->getPointeeCXXRecordDecl() != nullptr ? before : site.receiver;
  const bool isLast = plainName(declarationOf(objectOf(arguments[1]))) == "aboutToQuit";
  const bool isMoved = object != nullptr && !isDirect && wasCalledOn({}, object, {"moveToThread"});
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
  if (field == nullptr || plainName(field->getMemberDecl()) != "cb") return std::nullopt;
  const StringRef watcher =
      project_.libraryClass(context_.getRecordType(llvm::cast<RecordDecl>(field->getMemberDecl()->getDeclContext())));
  if (!watcher.starts_with("ev_")) return std::nullopt;
  const auto* signal = findIn<BinaryOperator>(body_, [&](const BinaryOperator* other) {
    const auto* set = dyn_cast<MemberExpr>(bare(other->getLHS()));
    return set != nullptr && plainName(set->getMemberDecl()) == "signum" && isSame(set->getBase(), field->getBase());
  });
  const bool isShutdown = signal != nullptr && endsProgram(signal->getRHS(), context_);
  const ir::Span span = spanOf(assignment);
  const Ref callee = named(Kind::Global, watcher.str() + (isShutdown ? "_init#shutdown" : "_init"), span);
  return node(Kind::Call, span, {callee, expression(field->getBase()), expression(assignment->getRHS())});
}

// The class of the stream at the start of `out << a << b`.
std::string Lowering::streamClass(const Expr* stream) {
  stream = stream->IgnoreParenImpCasts();
  const auto* chained = dyn_cast<CXXOperatorCallExpr>(stream);
  if (chained != nullptr && llvm::is_contained({OO_LessLess, OO_GreaterGreater}, chained->getOperator())) {
    return streamClass(chained->getArg(0));
  }
  const QualType type = stream->getType();
  const StringRef name = project_.libraryClass(type->isPointerType() ? type->getPointeeType() : type);
  return name.empty() ? "std::iostream" : name.str();
}

// Anywhere in the present definition, or only ahead of `site` when that is given.
bool Lowering::wasCalledOn(const CallSite& site, const Expr* object, std::initializer_list<StringRef> methods) {
  return findIn<CXXMemberCallExpr>(body_, [&](const CXXMemberCallExpr* call) {
           return isAmong(plainName(call->getMethodDecl()), methods) &&
                  (site.whole == nullptr || spanOf(call).begin < site.span.begin) &&
                  isSame(objectOf(call->getImplicitObjectArgument()), objectOf(object));
         }) != nullptr;
}

// Models tell some calls apart by the class of an argument. Every executor of a thread pool counts as the pool.
Lowering::Ref Lowering::libraryArgument(const Expr* argument) {
  const Ref value = callable(argument);
  for (QualType type = argument->getType(); !type.isNull(); type = typeArgument(templateArgument(type, 0))) {
    const StringRef name = project_.libraryClass(type);
    if (name.starts_with("asio::thread_pool") || name.starts_with("asio::system_")) {
      const ir::Span span = spanOf(argument);
      const Ref pool = operation(Kind::Type, ir::Op::NamedType, span, {named(Kind::Global, "asio::thread_pool", span)});
      return node(Kind::Typed, span, {value, pool});
    }
    if (name != "asio::strand") break;
  }
  const bool tellsSomething =
      argument->getType()->isRecordType() && project_.shapeOf(argument->getType()) == Shape::Other;
  return tellsSomething || fixedLength(argument->getType()) ? typed(value, argument->getType()) : value;
}

}  // namespace stallcheck::cxx
