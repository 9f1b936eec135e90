// The standard library's calls that stand for plain operations: on values, containers and functions.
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
  if (isItsArgument || isAmong(fullName, {"RB_MINMAX", "RB_NEXT", "RB_PREV"})) return callable(first);
  if (isStandard && arguments.size() == 1) {
    CallSite method = site;
    method.receiver = first;
    method.arguments = {};
    if (isAmong(name, {"size", "ssize", "empty"})) return *valueMethod(name == "empty" ? name : "size", method);
  }
  if (fullName == "connect" && isFreshBlockingSocket(first, site)) return libraryCallOf("connect#blocking", site);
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
  if (const std::optional<Ref> made = fullName == "ev::base::set" ? watcherMethod(callee, owner, site) : std::nullopt)
    return *made;
  return libraryCallOf(fullName + methodVariant(fullName, object, site), site);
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

}  // namespace stallcheck::cxx
