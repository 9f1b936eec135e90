#include "fix/values.h"

#include <fmt/core.h>

#include <algorithm>

#include "fix/words.h"
#include "source/text.h"

namespace stallcheck::fix {
namespace {

// How many variables are followed to their values, which may refer to each other.
constexpr int kMostSteps = 4;

bool isLogical(const Node& node) {
  return node.is(Syntax::Binary) && (node.op == Op::And || node.op == Op::Or || node.op == Op::Nullish);
}

const Node& classOf(const Script& script, const Node& node) {
  const Node* outer = &node;
  while (*outer && !outer->is(Syntax::Class) && !outer->is(Syntax::ClassDeclaration)) outer = &script.parent(*outer);
  return *outer;
}

// The declarator, parameter or field behind a name or `this.name`.
const Node& definitionOf(const Script& script, const Node& node) {
  if (node.is(Syntax::Identifier)) {
    const Node& holder = script.parent(script.declarationOf(node));
    return holder.is(Syntax::Declarator) || holder.is(Syntax::Parameter) ? holder : kAbsent;
  }
  if (!node.is(Syntax::Member) || !node.at(0).is(Syntax::This)) return kAbsent;
  for (const Node& member : classOf(script, node)[Field::Body]) {
    const Node& name = member[Field::Name] ? member[Field::Name] : member[Field::Property];
    if (member.is(Syntax::FieldDefinition) && script.text(name) == script.propertyOf(node)) return member;
  }
  return kAbsent;
}

// Its annotation, or the `@type` of the comment before it.
std::string_view typeOf(const Script& script, const Node& definition) {
  if (const Node& type = definition[Field::Type]) {
    const bool isOptional = script.text().substr(0, type.span.begin).ends_with('?');
    return isOptional ? "undefined" : script.text(type.at(0));
  }
  if (!definition.is(Syntax::Declarator)) return "";
  const uint32_t start = script.parent(definition).span.begin;
  const auto after = std::ranges::lower_bound(script.comments(), start, {}, &Span::begin);
  if (after == script.comments().begin() || script.tokenAt(after[-1].end) != start) return "";
  const std::string_view comment = script.text(after[-1]);
  constexpr std::string_view kTag = "/** @type {";
  return comment.starts_with(kTag) ? comment.substr(kTag.size(), comment.rfind('}') - kTag.size()) : "";
}

bool isArrayType(std::string_view type) {
  int depth = 0;
  for (const char letter : type) {
    depth += std::string_view("([{<").find(letter) != std::string_view::npos ? 1 : 0;
    depth -= std::string_view(")]}>").find(letter) != std::string_view::npos ? 1 : 0;
    if (letter == '|' && depth <= 0) return false;
  }
  return type.ends_with("[]") || type.starts_with("Array<") || type.starts_with("ReadonlyArray<");
}

// Whether a variable or field starts with such a value, and is given no other kind.
template <typename Test>
bool alwaysHolds(const Script& script, const Node& node, Test test) {
  const Node& definition = definitionOf(script, node);
  if (definition.is(Syntax::Parameter) || !definition[Field::Value] || !test(definition[Field::Value])) return false;
  return std::ranges::all_of(usesOf(script, node), [&](const Node* use) {
    const Node& user = script.userOf(*use);
    return !isAssigned(script, *use) || (script.operatorOf(user) == "=" && test(user[Field::Right]));
  });
}

bool isDenseCall(const Script& script, const Node& call) {
  return words().dense.contains(script.methodOf(call)) || words().dense.contains(globalCalled(script, call));
}

bool isArrayWithin(const Script& script, const Node& expression, int steps) {
  const Node& node = uncast(expression);
  if (node.is(Syntax::Array)) return true;
  if (steps == 0 || script.isInOptionalChain(node)) return false;
  const auto isOne = [&](const Node& value) { return isArrayWithin(script, value, steps - 1); };
  if (node.is(Syntax::Await)) return globalCalled(script, uncast(node.at(0))) == "Promise.all";
  if (node.is(Syntax::Call)) {
    const std::string_view method = script.methodOf(node);
    if (isDenseCall(script, node) || method == "map") return true;
    return (words().copying.contains(method) || method == "sort" || method == "reverse") && isOne(receiverOf(node));
  }
  return isArrayType(typeOf(script, definitionOf(script, node))) || alwaysHolds(script, node, isOne);
}

bool hasNoHolesWithin(const Script& script, const Node& expression, int steps) {
  const Node& node = uncast(expression);
  if (node.is(Syntax::Array)) {
    // A hole is a comma that follows no item.
    return std::ranges::all_of(childrenOf(node),
                               [&](const Node* item) {
                                 const uint32_t next = script.tokenAt(item->span.end);
                                 return script.text()[next] != ',' || script.text()[script.tokenAt(next + 1)] != ',';
                               }) &&
           script.text()[script.tokenAt(node.span.begin + 1)] != ',';
  }
  if (steps == 0) return false;
  const auto isOne = [&](const Node& value) { return hasNoHolesWithin(script, value, steps - 1); };
  if (node.is(Syntax::Call))
    return isDenseCall(script, node) || (script.methodOf(node) == "map" && isOne(receiverOf(node)));
  return alwaysHolds(script, node, isOne) && std::ranges::none_of(usesOf(script, node), [&](const Node* use) {
           return useOf(script, *use) == Use::Changes && !script.callOn(*use);
         });
}

bool isTextWithin(const Script& script, const Node& expression, int steps) {
  const Node& node = uncast(expression);
  if (node.is(Syntax::String) || node.is(Syntax::Template)) return true;
  if (node.is(Syntax::Call)) {
    return !script.isInOptionalChain(node) &&
           (words().text.contains(script.methodOf(node)) || globalCalled(script, node) == "String");
  }
  return typeOf(script, definitionOf(script, node)) == "string" ||
         (steps > 0 &&
          alwaysHolds(script, node, [&](const Node& value) { return isTextWithin(script, value, steps - 1); }));
}

bool isMadeHere(const Script& script, const Node& expression) {
  const Node& node = uncast(expression);
  if (node.is(Syntax::Array) || node.is(Syntax::Object)) return true;
  const std::string global = globalCalled(script, node);
  if (global == "Object.assign") return uncast(argumentOf(node, 0)).is(Syntax::Object);
  return global == "Object.create" || (node.is(Syntax::Call) && isDenseCall(script, node)) ||
         words().copying.contains(script.methodOf(node));
}

bool isReadingMethod(std::string_view method) {
  return words().reading.contains(method) || words().text.contains(method);
}

Use useAsReceiver(const Script& script, const Node& call) {
  const std::string_view method = script.methodOf(call);
  if (words().changing.contains(method)) return Use::Changes;
  // A callback's last parameter is the list itself.
  const Node& alias = parameterOf(uncast(argumentOf(call, 0)), method.starts_with("reduce") ? 3 : 2);
  return isReadingMethod(method) && !alias ? Use::Reads : Use::Escapes;
}

Use useAsArgument(const Script& script, const Node& argument, const Node& call) {
  const std::string global = globalCalled(script, call);
  if (global == "Object.assign") return &argumentOf(call, 0) == &argument ? Use::Changes : Use::Reads;
  const bool reads = words().pure.contains(global) || words().harmless.contains(global) ||
                     isAmong(script.methodOf(call), "concat includes indexOf has");
  return reads ? Use::Reads : Use::Escapes;
}

}  // namespace

std::string pathOf(const Script& script, const Node& expression) {
  const Node& node = uncast(expression);
  if (node.is(Syntax::Identifier) || node.is(Syntax::This)) return std::string(script.text(node));
  const std::string object = isAccess(node) ? pathOf(script, node.at(0)) : "";
  if (object.empty()) return "";
  if (node.is(Syntax::Member)) return fmt::format("{}.{}", object, script.propertyOf(node));
  const Node& index = node[Field::Index];
  const bool isLiteral = index.is(Syntax::String) || index.is(Syntax::Number);
  const std::string key = isLiteral ? std::string(script.text(index)) : pathOf(script, index);
  return key.empty() ? "" : fmt::format("{}[{}]", object, key);
}

const Node& rootOf(const Node& expression) {
  const Node& node = uncast(expression);
  return isAccess(node) || node.is(Syntax::Call) ? rootOf(node.at(0)) : node;
}

bool isSamePlace(const Script& script, const Node& one, const Node& other) {
  const std::string path = pathOf(script, one);
  return !path.empty() && path == pathOf(script, other) &&
         &script.declarationOf(rootOf(one)) == &script.declarationOf(rootOf(other));
}

Nodes usesOf(const Script& script, const Node& path) {
  const Node& node = uncast(path);
  if (node.is(Syntax::Identifier) && script.declarationOf(node)) return script.referencesTo(script.declarationOf(node));
  Nodes uses;
  if (node.is(Syntax::Subscript)) {
    for (const Node* object : usesOf(script, node.at(0))) uses.push_back(&script.userOf(*object));
  } else {
    uses = script.named(node.is(Syntax::Member) ? script.propertyOf(node) : script.text(node));
  }
  std::erase_if(uses, [&](const Node* use) { return !isSamePlace(script, *use, node) || script.isInType(*use); });
  return uses;
}

bool mentions(const Script& script, const Node& code, const Node& path) {
  return std::ranges::any_of(usesOf(script, path), [&](const Node* use) { return contains(code, *use); });
}

bool dependsOn(const Script& script, const Node& code, const Node& scope) {
  return std::ranges::any_of(subtree(code), [&](const Node& node) {
    const Node& declaration = script.declarationOf(node);
    return contains(scope, declaration) && !contains(code, declaration);
  });
}

const Node& declaratorOf(const Script& script, const Node& identifier) {
  const Node& holder = script.parent(script.declarationOf(uncast(identifier)));
  return holder.is(Syntax::Declarator) ? holder : kAbsent;
}

std::string globalCalled(const Script& script, const Node& call) {
  if (!call.is(Syntax::Call) && !call.is(Syntax::New)) return "";
  const Node& root = rootOf(calleeOf(call));
  return root.is(Syntax::Identifier) && !script.declarationOf(root) ? pathOf(script, calleeOf(call)) : "";
}

bool isAssigned(const Script& script, const Node& expression) {
  const Node& node = script.wrapped(expression);
  const Node& user = script.parent(node);
  if (user.is(Syntax::Assignment) || user.is(Syntax::ForIn) || user.is(Syntax::DefaultPattern)) {
    return node.field == Field::Left;
  }
  if (user.is(Syntax::Pair)) return node.field == Field::Value && script.parent(user).isPattern();
  return user.is(Syntax::Update) || user.isPattern() || user.is(Syntax::RestPattern) ||
         (user.is(Syntax::Unary) && user.op == Op::Delete);
}

bool isTested(const Script& script, const Node& expression) {
  const Node& node = script.wrapped(expression);
  const Node& user = script.parent(node);
  if (node.field == Field::Condition || (user.is(Syntax::Unary) && user.op == Op::Not)) return true;
  if (isLogical(user)) return user.op != Op::Nullish && isTested(script, user);
  const Node& function = script.functionOf(node);
  const bool isResult = user.is(Syntax::Return) || (&user == &function && node.field == Field::Body);
  return isResult && isAmong(script.methodOf(script.parent(script.userOf(function))), "filter some every find");
}

const Node& statementOf(const Script& script, const Node& expression) {
  const Node& user = script.userOf(expression);
  const bool isHeader = script.parent(user).is(Syntax::For) && user.field != Field::Body;
  return user.is(Syntax::ExpressionStatement) && !isHeader ? user : kAbsent;
}

Use useOf(const Script& script, const Node& expression) {
  if (isAssigned(script, expression)) return Use::Assigns;
  const Node& node = script.wrapped(expression);
  const Node& user = script.parent(node);
  if (node.field == Field::Condition) return Use::Reads;
  switch (user.type) {
    case Syntax::Member:
    case Syntax::Subscript:
      if (node.field != Field::Object) return Use::Reads;
      if (isAssigned(script, user)) return Use::Changes;
      return script.callOn(expression) ? useAsReceiver(script, script.callOn(expression)) : Use::Reads;
    case Syntax::Binary:
      return !isLogical(user) || (user.op == Op::And && node.field == Field::Left) ? Use::Reads : useOf(script, user);
    case Syntax::Ternary:
      return useOf(script, user);
    case Syntax::Arguments:
      return useAsArgument(script, node, script.parent(user));
    case Syntax::Declarator:
      return user[Field::Name].isPattern() ? Use::Reads : Use::Escapes;
    case Syntax::Spread:
    case Syntax::ForIn:
    case Syntax::Unary:
    case Syntax::Substitution:
    case Syntax::ComputedName:
    case Syntax::ExpressionStatement:
      return Use::Reads;
    default:
      return Use::Escapes;
  }
}

bool isPureCall(const Script& script, const Node& call) {
  const std::string_view method = script.methodOf(call);
  if (!words().pure.contains(globalCalled(script, call)) && !isReadingMethod(method)) return false;
  if (!words().iterating.contains(method)) return true;
  const Node& callback = uncast(argumentOf(call, method == "from" ? 1 : 0));
  return !callback || callback.isFunction() ||
         (!script.declarationOf(callback) && words().pure.contains(script.text(callback)));
}

bool isPure(const Script& script, const Node& expression) {
  return std::ranges::none_of(subtree(expression), [&](const Node& node) {
    return node.is(Syntax::Assignment) || node.is(Syntax::Update) || node.is(Syntax::Await) || node.is(Syntax::Yield) ||
           node.is(Syntax::New) || node.is(Syntax::Throw) || (node.is(Syntax::Unary) && node.op == Op::Delete) ||
           (node.is(Syntax::Call) && !isPureCall(script, node));
  });
}

bool isArray(const Script& script, const Node& expression) { return isArrayWithin(script, expression, kMostSteps); }

bool hasNoHoles(const Script& script, const Node& expression) {
  return hasNoHolesWithin(script, expression, kMostSteps);
}

bool isText(const Script& script, const Node& expression) { return isTextWithin(script, expression, kMostSteps); }

bool isNew(const Script& script, const Node& expression) {
  const auto isMade = [&](const Node& value) { return isMadeHere(script, value); };
  return isMade(expression) ||
         (uncast(expression).is(Syntax::Identifier) && alwaysHolds(script, uncast(expression), isMade));
}

bool isForOf(const Script& script, const Node& loop) {
  return loop.is(Syntax::ForIn) && script.text().substr(script.tokenAt(loop[Field::Left].span.end)).starts_with("of");
}

Nodes loopsAround(const Script& script, const Node& node) {
  Nodes loops;
  for (const Node* part = &node; *part; part = &script.parent(*part)) {
    const Node& parent = script.parent(*part);
    if (isLoopStatement(parent) && part->field != Field::Initializer && part->field != Field::Right) {
      loops.push_back(&parent);
    }
    if (!isCallable(*part) && !part->is(Syntax::FieldDefinition)) continue;
    const Node& arguments = script.userOf(*part);
    const Node& call = script.parent(arguments);
    if (!arguments.is(Syntax::Arguments) || !words().iterating.contains(script.methodOf(call))) break;
    loops.push_back(&call);
  }
  return loops;
}

}  // namespace stallcheck::fix
