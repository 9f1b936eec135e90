// The lists, trees and hash tables that a C project writes for itself. They are known by their functions' names, and
// each is the field or global that holds it.
#include "cxx/lowering.h"

namespace stallcheck::cxx {

using namespace clang;

namespace {

bool hasWord(const NamedDecl* declared, std::string_view list) {
  return habits::list(list).containsWordOf(plainName(declared));
}

const Expr* withoutAddress(const Expr* value) {
  const auto* address = dyn_cast<UnaryOperator>(bare(value));
  return address != nullptr && address->getOpcode() == UO_AddrOf ? address->getSubExpr() : value;
}

// Whether the function is named after the type of its first parameter, as `dictAdd(dict *…)` is.
bool isMethodOfContainer(const FunctionDecl* function) {
  if (function == nullptr || function->getNumParams() == 0 || isa<CXXMethodDecl>(function)) return false;
  const QualType type = function->getParamDecl(0)->getType();
  if (!isPointerToStruct(type)) return false;
  const std::string first = habits::joinWords(plainName(function), "");
  const std::vector<std::string> words = habits::wordsOf(type->getPointeeType().getUnqualifiedType().getAsString());
  return llvm::any_of(words, [&](const std::string& word) {
    return isListed(word, "cxx.container-words") && first.find(word) != std::string::npos;
  });
}

}  // namespace

// `dictAdd(server.clients, key, value)` also says that `server.clients` grows.
Lowering::Ref Lowering::withInsertion(Ref call, const FunctionDecl* callee, const CallSite& site) {
  if (site.arguments.size() < 2 || !hasWord(callee, "cxx.insert-words") || !isMethodOfContainer(callee)) return call;
  const Expr* holder = bare(withoutAddress(site.arguments[0]));
  const ValueDecl* place = declarationOf(holder);
  if (place == nullptr || !(isa<FieldDecl>(place) || isInGlobal(holder)) || !project_.owns(place)) return call;
  if (containers_.insert({file_, place}).second) define(symbol(place, site.span), emptyList(site.span), 0);
  const Ref insert = named(Kind::Global, "linked_list::insert", site.name, {symbol(place, site.name)});
  return node(Kind::Block, site.span, {node(Kind::Call, site.span, {insert, node(Kind::Unknown, site.span)}), call});
}

// For `while ((entry = dictNext(iterator)))`: what the iterator was last set to go through; else null.
const Expr* Lowering::iteratedContainer(const LoopParts& parts) {
  const auto* step = findIn<CallExpr>(parts.test, [&](const CallExpr* call) {
    return call->getNumArgs() == 1 && namesNeighbour(call->getDirectCallee()) && project_.owns(call->getDirectCallee());
  });
  const ValueDecl* iterator = step == nullptr ? nullptr : variableIn(withoutAddress(step->getArg(0)));
  const Expr* container = nullptr;
  const auto consider = [&](const Expr* value, bool setsIterator) {
    const auto* call = dyn_cast_or_null<CallExpr>(bare(value));
    if (call == nullptr || call == step || spanOf(call).begin > parts.head.begin) return;
    const Expr* source = nullptr;
    for (const Expr* argument : call->arguments()) {
      const bool isIterator = variableIn(withoutAddress(argument)) == iterator;
      setsIterator |= isIterator;
      if (!isIterator && source == nullptr && isPointerToStruct(argument->getType())) source = argument;
    }
    if (setsIterator && source != nullptr) container = source;
  };
  if (iterator == nullptr) return nullptr;
  if (const auto* variable = dyn_cast<VarDecl>(iterator)) consider(variable->getInit(), true);
  findIn<Expr>(body_, [&](const Expr* each) {
    const auto* assignment = dyn_cast<BinaryOperator>(each);
    if (assignment != nullptr && variableIn(assignment->getLHS()) == iterator) consider(assignment->getRHS(), true);
    if (isa<CallExpr>(each)) consider(each, false);
    return false;
  });
  return container;
}

}  // namespace stallcheck::cxx
