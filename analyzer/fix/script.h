// A JavaScript or TypeScript file as the fixes see it: its syntax tree, with parents and resolved names.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "fix/draft.h"
#include "js/syntax.h"

namespace stallcheck::fix {

using ir::Op;
using js::Field;
using js::kAbsent;
using js::Node;
using js::Syntax;
using js::uncast;
using Nodes = std::vector<const Node*>;

// The node and all that is in it, in the order of the text.
inline std::span<const Node> subtree(const Node& node) { return {&node, node.size}; }
inline bool contains(const Node& outer, const Node& inner) {
  return outer && inner && &inner >= &outer && &inner < &outer + outer.size;
}
inline bool isCallable(const Node& node) {
  return node.isFunction() || node.is(Syntax::FunctionDeclaration) || node.is(Syntax::Method);
}
inline bool isLoopStatement(const Node& node) { return node.type >= Syntax::For && node.type <= Syntax::DoWhile; }
inline bool isAccess(const Node& node) { return node.is(Syntax::Member) || node.is(Syntax::Subscript); }

Nodes childrenOf(const Node& node);
inline Nodes argumentsOf(const Node& call) { return childrenOf(call[Syntax::Arguments]); }
inline const Node& argumentOf(const Node& call, uint32_t position) { return call[Syntax::Arguments].at(position); }
inline const Node& calleeOf(const Node& call) { return uncast(call[Field::Function]); }
// Of a method call, as it is written.
inline const Node& receiverOf(const Node& call) { return calleeOf(call)[Field::Object]; }

// Each as a whole, with its type and default.
Nodes parametersOf(const Node& function);
// The name or pattern of a parameter.
const Node& parameterOf(const Node& function, uint32_t position);
// What a function returns, if it does nothing else.
const Node& soleResultOf(const Node& function);
// The names and members that a pattern binds or assigns.
Nodes targetsOf(const Node& pattern);

class Script {
 public:
  // Null for a file with a syntax error, or in which `with` or `eval` hides what a name means. `text` must outlive it.
  // `syntax` is its tree, where that is at hand.
  static std::unique_ptr<Script> parse(std::string_view name, std::string_view text, const js::Tree* syntax = nullptr);

  [[nodiscard]] bool isTypeScript() const { return isTypeScript_; }
  [[nodiscard]] const Node& root() const { return tree_.nodes[0]; }
  [[nodiscard]] std::span<const Span> comments() const { return tree_.comments; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::string_view text(Span span) const { return text_.substr(span.begin, span.end - span.begin); }
  [[nodiscard]] std::string_view text(const Node& node) const { return text(node.span); }
  // The offset of the first token at or after `offset`.
  [[nodiscard]] uint32_t tokenAt(uint32_t offset) const;
  [[nodiscard]] bool hasComment(Span span) const;

  [[nodiscard]] const Node& parent(const Node& node) const;
  // The smallest node that holds the byte.
  [[nodiscard]] const Node& nodeAt(uint32_t offset) const;
  // The call or `new` whose callee's last name starts at `offset`.
  [[nodiscard]] const Node& callAt(uint32_t offset) const;
  // `node` with the parentheses and casts around it, and what takes that value.
  [[nodiscard]] const Node& wrapped(const Node& node) const;
  [[nodiscard]] const Node& userOf(const Node& node) const { return parent(wrapped(node)); }
  // The nearest function or class member around `node`, or the root.
  [[nodiscard]] const Node& functionOf(const Node& node) const;
  // The call of which `node` is the receiver.
  [[nodiscard]] const Node& callOn(const Node& node) const;
  [[nodiscard]] Nodes resultsOf(const Node& function) const;

  // Of `a.name`, and of a call of that; otherwise empty.
  [[nodiscard]] std::string_view propertyOf(const Node& node) const;
  [[nodiscard]] std::string_view methodOf(const Node& call) const;
  // Of a binary expression or an assignment.
  [[nodiscard]] std::string_view operatorOf(const Node& node) const;
  // Whether this member, element or call has `?.`; whether it or one that it is chained to has.
  [[nodiscard]] bool isOptional(const Node& node) const;
  [[nodiscard]] bool isInOptionalChain(const Node& node) const;

  // The identifier that declares this one. Absent for a global.
  [[nodiscard]] const Node& declarationOf(const Node& identifier) const;
  [[nodiscard]] const Node& lookUp(std::string_view name, const Node& place) const;
  [[nodiscard]] const Node& scopeOf(const Node& declaration) const;
  // Every identifier that is spelled so, and every member with such a property.
  [[nodiscard]] const Nodes& named(std::string_view name) const;
  // Methods, and functions that are stored in a field or property of that name.
  [[nodiscard]] Nodes methodsNamed(std::string_view name) const;
  // The file's functions that the names and calls in this code may stand for.
  [[nodiscard]] const Nodes& functionsUsedIn(const Node& code) const;
  // Without the declaration itself, and without those in types.
  [[nodiscard]] Nodes referencesTo(const Node& declaration) const;
  [[nodiscard]] bool isInType(const Node& node) const;
  // Whether `node` is a global such as `Set` or `Object.keys`, written as `dotted`.
  [[nodiscard]] bool isGlobal(const Node& node, std::string_view dotted) const;

 private:
  Script(std::string_view text, js::Tree tree, bool isTypeScript);
  void declare(const Node& pattern, const Node& scope);
  void noteDeclarations(const Node& node);
  void noteMethod(const Node& function);
  [[nodiscard]] Nodes functionsNamed(const Node& node) const;
  [[nodiscard]] const Node& blockOf(const Node& node) const;

  std::string_view text_;
  js::Tree tree_;
  bool isTypeScript_;
  Nodes parents_;
  std::unordered_map<std::string_view, Nodes> named_;
  std::map<std::string_view, Nodes> methods_;
  std::map<std::pair<const Node*, std::string_view>, const Node*> declarations_;  // by scope and name
  std::map<const Node*, const Node*> scopes_;                                     // by declaration
  mutable std::unordered_map<const Node*, Nodes> functionsUsed_;                  // by code
};

}  // namespace stallcheck::fix
