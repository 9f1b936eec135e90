#include "fix/search.h"

#include <fmt/core.h>

#include <algorithm>

#include "fix/values.h"

namespace stallcheck::fix {
namespace {

void addConjuncts(const Node& test, Nodes& conjuncts) {
  const Node& node = unwrapped(test);
  if (!node.is(Syntax::Binary) || node.op != Op::And) return conjuncts.push_back(&node);
  addConjuncts(node[Field::Left], conjuncts);
  addConjuncts(node[Field::Right], conjuncts);
}

// The condition of a body that is one `if` with no `else`.
const Node& soleTestOf(const Node& body) {
  const Node& statement = body.is(Syntax::Block) && !body.at(1) ? body.at(0) : body;
  return statement.is(Syntax::If) && !statement[Field::Alternative] ? statement[Field::Condition] : kAbsent;
}

bool isPlainBinding(const Node& item) {
  if (item.is(Syntax::Identifier)) return true;
  return item.is(Syntax::ObjectPattern) && std::ranges::all_of(childrenOf(item), [](const Node* part) {
           return part->is(Syntax::Identifier) ||
                  (part->at(0).is(Syntax::PropertyName) && part->at(1).is(Syntax::Identifier));
         });
}

// An enum's member or a literal divides a list into only a few parts.
bool varies(const Script& script, const Node& probe, const Node& search) {
  const Nodes loops = loopsAround(script, search);
  return !loops.empty() && dependsOn(script, probe, *loops.back());
}

// Whether what comes after this test may rely on it, at run time or in the compiler.
bool mayGuard(const Script& script, const Node& test, const Node& later) {
  return std::ranges::any_of(subtree(test), [&](const Node& node) {
    const bool isWhole = !isAccess(script.userOf(node)) && !pathOf(script, node).empty();
    const bool narrows = node.is(Syntax::String) || node.op == Op::In || node.op == Op::InstanceOf;
    return (isWhole && mentions(script, later, node)) || (narrows && script.isTypeScript());
  });
}

bool readTest(const Script& script, const Node& test, Search& search) {
  Nodes conjuncts;
  addConjuncts(test, conjuncts);
  Nodes others;
  for (const Node* conjunct : conjuncts) {
    if (!isPure(script, *conjunct)) break;
    const Node* key = &(*conjunct)[Field::Left];
    const Node* probe = &(*conjunct)[Field::Right];
    if (dependsOn(script, *probe, *search.item)) std::swap(key, probe);
    const std::string_view comparison = script.operatorOf(*conjunct);
    const bool isStrict = comparison == "===" || (comparison == "==" && isText(script, *key) && isText(script, *probe));
    const bool isKey = isStrict && dependsOn(script, *key, *search.item) && !dependsOn(script, *probe, *search.item) &&
                       varies(script, *probe, *search.node) && !script.hasComment(conjunct->span) &&
                       std::ranges::none_of(others, [&](const Node* other) {
                         return mayGuard(script, *other, script.isTypeScript() ? *conjunct : *probe);
                       });
    if (isKey) {
      search.keys.push_back(key);
      search.probes.push_back(probe);
    } else {
      others.push_back(conjunct);
    }
  }
  search.isWholeTest = conjuncts.size() == 1;
  return !search.keys.empty();
}

void addLenience(const Script& script, const Node& link, std::vector<Edit>& edits) {
  if (!isAccess(link) || script.isOptional(link) || link.at(0).is(Syntax::This)) return;
  if (script.isGlobal(link.at(0), script.text(link.at(0)))) return;
  const uint32_t at = script.tokenAt(link.at(0).span.end);
  edits.push_back({{at, at}, link.is(Syntax::Member) ? "?" : "?."});
}

}  // namespace

std::optional<Search> searchAt(const Script& script, const Node& node) {
  Search search{.node = &node};
  if (isForOf(script, node)) {
    search.list = &node[Field::Right];
    search.item = &node[Field::Left];
    const bool isPlain = node.has(js::kLexicalMark) && !node.has(js::kAwaitMark) && isPlainBinding(*search.item);
    if (!isPlain || !readTest(script, soleTestOf(node[Field::Body]), search)) return {};
    return search;
  }
  search.method = script.methodOf(node);
  search.list = &receiverOf(node);
  const Nodes arguments = argumentsOf(node);
  if (arguments.size() != 1 || arguments[0]->is(Syntax::Spread) || script.isOptional(node)) return {};
  if (isAmong(search.method, "includes indexOf")) {
    search.probes = arguments;
    search.isWholeTest = true;
    return search;
  }
  const Node& callback = uncast(*arguments[0]);
  if (!isAmong(search.method, "find findLast findIndex some filter forEach") || !callback.isFunction() ||
      callback.has(js::kAsyncMark | js::kStarMark) || parametersOf(callback).size() != 1) {
    return {};
  }
  const bool hasOwnThis =
      callback.is(Syntax::Function) && std::ranges::any_of(subtree(callback), [&](const Node& part) {
        return part.is(Syntax::This) || script.isGlobal(part, "arguments");
      });
  search.item = &parameterOf(callback, 0);
  const Node& test = search.method == "forEach" ? soleTestOf(callback[Field::Body]) : soleResultOf(callback);
  if (hasOwnThis || !isPlainBinding(*search.item) || !readTest(script, test, search)) return {};
  // A type predicate narrows the result, and a comment has no place in an index.
  if (script.text(callback[Field::ReturnType]).find(" is ") != std::string_view::npos || node[Field::TypeArguments] ||
      script.hasComment({search.list->span.end, node.span.end})) {
    search.isWholeTest = false;
  }
  return search;
}

std::string keyCode(const Script& script, const Search& search, const Node& key, std::string_view name, bool lenient) {
  std::vector<Edit> edits;
  for (const Node& node : subtree(key)) {
    const Node& declaration = script.declarationOf(rootOf(node));
    if (!contains(*search.item, declaration)) continue;
    if (lenient) addLenience(script, node, edits);
    if (!node.is(Syntax::Identifier)) continue;
    const Node& holder = script.parent(declaration);
    const std::string_view property = script.text(holder.is(Syntax::Pair) ? holder.at(0) : declaration);
    edits.push_back({node.span, &declaration == search.item
                                    ? std::string(name)
                                    : fmt::format("{}{}.{}", name, lenient ? "?" : "", property)});
  }
  return applied(script.text(key), std::move(edits), key.span.begin);
}

std::string lenientCode(const Script& script, const Node& chain) {
  std::vector<Edit> edits;
  for (const Node* link = &chain; isAccess(*link) || link->is(Syntax::Call); link = &link->at(0)) {
    addLenience(script, *link, edits);
  }
  return applied(script.text(chain), std::move(edits), chain.span.begin);
}

}  // namespace stallcheck::fix
