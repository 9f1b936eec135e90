#include "fix/script.h"

#include <algorithm>
#include <set>

#include "js/reader.h"

namespace stallcheck::fix {
namespace {

// Walks recurse, and many climb to the root from each node.
constexpr size_t kDeepestNesting = 1000;

bool isTooDeep(const Node& root) {
  Nodes ends;
  return std::ranges::any_of(subtree(root), [&](const Node& node) {
    while (!ends.empty() && ends.back() <= &node) ends.pop_back();
    ends.push_back(&node + node.size);
    return ends.size() > kDeepestNesting;
  });
}

void addTargets(const Node& pattern, Nodes& targets) {
  switch (pattern.type) {
    case Syntax::ObjectPattern:
    case Syntax::ArrayPattern:
    case Syntax::RestPattern:
      for (const Node& part : pattern) addTargets(part, targets);
      return;
    case Syntax::Pair:
      return addTargets(pattern[Field::Value], targets);
    case Syntax::DefaultPattern:
      return addTargets(pattern[Field::Left], targets);
    case Syntax::Parameter:
      return addTargets(pattern[Field::Pattern], targets);
    default:
      if (const Node& target = uncast(pattern); target.is(Syntax::Identifier) || isAccess(target)) {
        targets.push_back(&target);
      }
  }
}

}  // namespace

Nodes childrenOf(const Node& node) {
  Nodes children;
  for (const Node& child : node) children.push_back(&child);
  return children;
}

Nodes parametersOf(const Node& function) {
  const Node& only = function[Field::Parameter];
  return only ? Nodes{&only} : childrenOf(function[Field::Parameters]);
}

const Node& parameterOf(const Node& function, uint32_t position) {
  const Nodes parameters = parametersOf(function);
  if (position >= parameters.size()) return kAbsent;
  const Node& parameter = *parameters[position];
  return parameter.is(Syntax::Parameter) && !parameter[Field::Value] ? parameter[Field::Pattern] : parameter;
}

const Node& soleResultOf(const Node& function) {
  const Node& body = function[Field::Body];
  if (!body.is(Syntax::Block)) return body;
  return body.at(0).is(Syntax::Return) && !body.at(1) ? body.at(0).at(0) : kAbsent;
}

Nodes targetsOf(const Node& pattern) {
  Nodes targets;
  addTargets(pattern, targets);
  return targets;
}

std::unique_ptr<Script> Script::parse(std::string_view name, std::string_view text, const js::Tree* syntax) {
  const js::Dialect dialect = js::dialectOf(name);
  js::Reading reading = syntax != nullptr ? js::Reading{*syntax} : js::read(dialect, text);
  if (reading.problem || isTooDeep(reading.tree.nodes[0])) return nullptr;
  std::unique_ptr<Script> script(new Script(text, std::move(reading.tree), dialect != js::Dialect::JavaScript));
  const bool hidesNames = std::ranges::any_of(subtree(script->root()), [&](const Node& node) {
    return node.is(Syntax::With) || (node.is(Syntax::Call) && script->text(node[Field::Function]) == "eval");
  });
  return hidesNames ? nullptr : std::move(script);
}

Script::Script(std::string_view text, js::Tree tree, bool isTypeScript)
    : text_(text), tree_(std::move(tree)), isTypeScript_(isTypeScript), parents_(tree_.nodes.size(), &kAbsent) {
  for (const Node& node : tree_.nodes) {
    for (const Node& child : node) parents_[&child - &root()] = &node;
    if (node.is(Syntax::Identifier)) named_[this->text(node)].push_back(&node);
    if (node.is(Syntax::Member)) named_[propertyOf(node)].push_back(&node);
    if (isCallable(node)) noteMethod(node);
    noteDeclarations(node);
  }
}

void Script::noteMethod(const Node& function) {
  const Node& holder = function.is(Syntax::Method) ? function : userOf(function);
  if (!holder.is(Syntax::Method) && !holder.is(Syntax::Pair) && !holder.is(Syntax::FieldDefinition) &&
      !holder.is(Syntax::Assignment))
    return;
  const Node& owner = holder.is(Syntax::Assignment) ? holder[Field::Left] : holder;
  if (const Node& name = owner[Syntax::PropertyName]) methods_[text(name)].push_back(&function);
}

Nodes Script::methodsNamed(std::string_view name) const {
  const auto found = methods_.find(name);
  return found == methods_.end() ? Nodes{} : found->second;
}

void Script::declare(const Node& pattern, const Node& scope) {
  for (const Node* name : pattern.is(Syntax::TypeName) ? Nodes{&pattern} : targetsOf(pattern)) {
    if (declarations_.try_emplace({&scope, text(*name)}, name).second) scopes_[name] = &scope;
  }
}

const Node& Script::blockOf(const Node& node) const {
  const Node* block = &parent(node);
  while (block != &root() && !block->is(Syntax::Block) && !block->is(Syntax::SwitchBody) && !block->is(Syntax::For)) {
    block = &parent(*block);
  }
  return *block;
}

void Script::noteDeclarations(const Node& node) {
  if (isCallable(node)) {
    for (const Node* parameter : parametersOf(node)) declare(*parameter, node);
  }
  switch (node.type) {
    case Syntax::Variables:
      for (const Node& declarator : node) {
        declare(declarator[Field::Name], node.has(js::kVarMark) ? functionOf(node) : blockOf(node));
      }
      return;
    case Syntax::ForIn:
      if (node.has(js::kVarMark | js::kLexicalMark)) {
        declare(node[Field::Left], node.has(js::kVarMark) ? functionOf(node) : node);
      }
      return;
    case Syntax::Catch:
      return declare(node[Field::Parameter], node);
    case Syntax::Function:
    case Syntax::Class:
      return declare(node[Field::Name], node);
    case Syntax::FunctionDeclaration:
    case Syntax::ClassDeclaration:
    case Syntax::Enum:
    case Syntax::Namespace:
      return declare(node[Field::Name], blockOf(node));
    case Syntax::ImportClause:
    case Syntax::RequireClause:
    case Syntax::ImportAlias:
      declare(node.at(0), root());
      declare(node[Syntax::NamespaceClause].at(0), root());
      for (const Node& specifier : node[Syntax::Specifiers]) declare(specifier.last(), root());
      return;
    default:
      return;
  }
}

uint32_t Script::tokenAt(uint32_t offset) const {
  while (true) {
    offset = static_cast<uint32_t>(std::min(text_.find_first_not_of(" \t\r\n", offset), text_.size()));
    const auto comment = std::ranges::lower_bound(tree_.comments, offset, {}, &Span::begin);
    if (comment == tree_.comments.end() || comment->begin != offset) return offset;
    offset = comment->end;
  }
}

bool Script::hasComment(Span span) const {
  const auto comment = std::ranges::lower_bound(tree_.comments, span.begin, {}, &Span::begin);
  return comment != tree_.comments.end() && comment->begin < span.end;
}

const Node& Script::parent(const Node& node) const { return node ? *parents_[&node - &root()] : kAbsent; }

const Node& Script::nodeAt(uint32_t offset) const {
  const Node* found = &root();
  for (const Node* node = found + 1; node < found + found->size;) {
    if (node->span.begin <= offset && offset < node->span.end) {
      found = node++;
    } else {
      node += node->size;
    }
  }
  return *found;
}

const Node& Script::callAt(uint32_t offset) const {
  const Node& name = nodeAt(offset);
  if (name.is(Syntax::New)) return name;
  const Node& callee = wrapped(name.field == Field::Property ? parent(name) : name);
  return callee.field == Field::Function ? parent(callee) : kAbsent;
}

const Node& Script::wrapped(const Node& node) const {
  const Node* outer = &node;
  while (parent(*outer) && &uncast(parent(*outer)) == &uncast(node)) outer = &parent(*outer);
  return *outer;
}

const Node& Script::functionOf(const Node& node) const {
  for (const Node* outer = &parent(node); *outer; outer = &parent(*outer)) {
    if (isCallable(*outer) || outer->is(Syntax::FieldDefinition) || outer->is(Syntax::StaticBlock)) return *outer;
  }
  return root();
}

const Node& Script::callOn(const Node& node) const {
  const Node& member = userOf(node);
  const bool isCallee = member.is(Syntax::Member) && wrapped(member).field == Field::Function;
  return isCallee && userOf(member).is(Syntax::Call) ? userOf(member) : kAbsent;
}

Nodes Script::resultsOf(const Node& function) const {
  const Node& body = function[Field::Body];
  Nodes open;
  if (!body.is(Syntax::Block)) open.push_back(&body);
  for (const Node& node : subtree(body)) {
    if (node.is(Syntax::Return) && &functionOf(node) == &function) open.push_back(&node.at(0));
  }
  Nodes results;
  while (!open.empty()) {
    const Node& value = uncast(*open.back());
    open.pop_back();
    if (value.is(Syntax::Ternary)) {
      open.insert(open.end(), {&value[Field::Consequence], &value[Field::Alternative]});
    } else {
      results.push_back(value.is(Syntax::Sequence) ? &uncast(value.last()) : &value);
    }
  }
  return results;
}

std::string_view Script::propertyOf(const Node& node) const {
  return node.is(Syntax::Member) ? text(node[Field::Property]) : "";
}

std::string_view Script::methodOf(const Node& call) const {
  return call.is(Syntax::Call) ? propertyOf(calleeOf(call)) : "";
}

std::string_view Script::operatorOf(const Node& node) const {
  if (!node.is(Syntax::Binary) && !node.is(Syntax::Assignment)) return "";
  const std::string_view between = text(Span{tokenAt(node[Field::Left].span.end), node[Field::Right].span.begin});
  return between.substr(0, std::min({between.find_first_of(" \t\r\n"), between.find("/*"), between.find("//")}));
}

bool Script::isOptional(const Node& node) const {
  return (isAccess(node) || node.is(Syntax::Call)) && text_.substr(tokenAt(node.at(0).span.end)).starts_with("?.");
}

bool Script::isInOptionalChain(const Node& node) const {
  for (const Node* link = &node; isAccess(*link) || link->is(Syntax::Call) || link->is(Syntax::NonNull);
       link = &link->at(0)) {
    if (isOptional(*link)) return true;
  }
  return false;
}

const Node& Script::declarationOf(const Node& identifier) const {
  return identifier.is(Syntax::Identifier) ? lookUp(text(identifier), identifier) : kAbsent;
}

const Node& Script::lookUp(std::string_view name, const Node& place) const {
  if (const auto own = scopes_.find(&place); own != scopes_.end() && text(place) == name) return *own->first;
  for (const Node* scope = &parent(place); *scope; scope = &parent(*scope)) {
    if (const auto found = declarations_.find({scope, name}); found != declarations_.end()) return *found->second;
  }
  return kAbsent;
}

const Node& Script::scopeOf(const Node& declaration) const {
  const auto found = scopes_.find(&declaration);
  return found == scopes_.end() ? root() : *found->second;
}

const Nodes& Script::named(std::string_view name) const {
  static const Nodes kNone;
  const auto found = named_.find(name);
  return found == named_.end() ? kNone : found->second;
}

Nodes Script::functionsNamed(const Node& node) const {
  if (node.is(Syntax::Identifier)) {
    const Node& declaration = declarationOf(node);
    const Node& holder = parent(declaration);
    if (holder.is(Syntax::FunctionDeclaration) && declaration.field == Field::Name) return {&holder};
    const Node& value = uncast(holder[Field::Value]);
    return holder.is(Syntax::Declarator) && value.isFunction() ? Nodes{&value} : Nodes{};
  }
  const bool isCalled = node.is(Syntax::Member) && wrapped(node).field == Field::Function;
  return isCalled ? methodsNamed(propertyOf(node)) : Nodes{};
}

const Nodes& Script::functionsUsedIn(const Node& code) const {
  const auto [known, isNew] = functionsUsed_.try_emplace(&code);
  if (!isNew) return known->second;
  std::set<const Node*> functions;
  for (const Node& node : subtree(code)) {
    for (const Node* function : functionsNamed(node)) functions.insert(function);
  }
  return known->second = Nodes(functions.begin(), functions.end());
}

Nodes Script::referencesTo(const Node& declaration) const {
  Nodes references;
  if (!declaration) return references;
  const Nodes& all = named(text(declaration));
  const Node& scope = scopeOf(declaration);
  for (auto at = std::ranges::lower_bound(all, &scope); at != all.end() && contains(scope, **at); ++at) {
    if (*at != &declaration && &declarationOf(**at) == &declaration && !isInType(**at)) references.push_back(*at);
  }
  return references;
}

bool Script::isInType(const Node& node) const {
  const Node* outer = &node;
  while (*outer && !outer->isType() && !outer->isStatement()) outer = &parent(*outer);
  return outer->isType();
}

bool Script::isGlobal(const Node& node, std::string_view dotted) const {
  const size_t dot = dotted.rfind('.');
  if (dot == std::string_view::npos) return node.is(Syntax::Identifier) && text(node) == dotted && !declarationOf(node);
  return propertyOf(node) == dotted.substr(dot + 1) && isGlobal(node[Field::Object], dotted.substr(0, dot));
}

}  // namespace stallcheck::fix
