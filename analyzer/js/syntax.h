// A parse tree copied out of tree-sitter, the same for all three grammars.
//
// Nodes lie in pre-order in one array, so a node finds its children from its own address. Keywords and operators are
// not nodes: they are marks on their parent. A child that is not there is the Absent node, which has no children
// either, so a path through a broken tree needs no checks on the way.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.h"

namespace stallcheck::js {

enum class Syntax : uint8_t {
  Absent,
  Other,  // a node that only matters for what is inside it

  // Statements, from Error to Empty
  Error,
  Program,
  Block,
  If,
  Switch,
  SwitchBody,
  Case,
  For,
  ForIn,
  While,
  DoWhile,
  Try,
  Catch,
  Labeled,
  With,
  Export,
  Variables,
  ExpressionStatement,
  Return,
  Throw,
  Break,
  Continue,
  ImportStatement,
  ImportAlias,
  FunctionDeclaration,
  ClassDeclaration,
  Enum,
  Namespace,
  Interface,
  TypeAlias,
  Empty,  // also what declares no code: `declare …` and signatures

  // Expressions
  Identifier,
  PropertyName,
  This,
  Super,
  Null,
  True,
  False,
  Number,
  String,
  Template,
  Substitution,
  Regex,
  Object,
  Pair,
  ComputedName,
  Array,
  Spread,
  Function,
  Arrow,
  Class,
  Call,
  New,
  Arguments,
  Member,
  Subscript,
  Assignment,
  Update,
  Binary,
  Unary,
  Ternary,
  Sequence,
  Await,
  Yield,
  Parentheses,
  NonNull,
  Satisfies,  // also `f<T>`
  As,
  Assertion,
  Import,
  MetaProperty,
  Jsx,
  JsxExpression,

  // Parts of declarations
  Declarator,
  Parameter,
  ObjectPattern,
  ArrayPattern,
  Comma,  // only in an ArrayPattern, where it counts positions
  DefaultPattern,
  RestPattern,
  Method,
  FieldDefinition,
  StaticBlock,
  Decorator,
  Heritage,
  Extends,
  Implements,
  Modifier,
  ImportClause,
  RequireClause,
  NamespaceClause,
  Specifiers,

  // Types, from TypeName to OtherType
  TypeName,
  QualifiedType,
  GenericType,
  KeywordType,
  LiteralType,
  TemplateType,
  ArrayType,
  TupleType,
  UnionType,
  ObjectType,
  WrappedType,  // an annotation, parentheses or `readonly`
  TypeQuery,
  TypeArguments,
  TypeParameters,
  OtherType,
};

enum class Field : uint8_t {
  None,
  Alias,
  Alternative,
  Argument,
  Arguments,
  Body,
  Condition,
  Consequence,
  Declaration,
  Finalizer,
  Flags,
  Function,
  Handler,
  Increment,
  Index,
  Initializer,
  Key,
  Label,
  Left,
  Name,
  Object,
  Operator,
  Parameter,
  Parameters,
  Pattern,
  Property,
  ReturnType,
  Right,
  Source,
  Type,
  TypeArguments,
  TypeParameters,
  Value,
};

enum Mark : uint16_t {
  kAsyncMark = 1U << 0U,
  kStarMark = 1U << 1U,
  kStaticMark = 1U << 2U,
  kGetMark = 1U << 3U,
  kSetMark = 1U << 4U,
  kVarMark = 1U << 5U,
  kLexicalMark = 1U << 6U,  // let, const or using
  kAwaitMark = 1U << 7U,
  kTypeMark = 1U << 8U,
  kDefaultMark = 1U << 9U,
  kEqualsMark = 1U << 10U,
  kReadonlyMark = 1U << 11U,
};

struct Node {
  Syntax type = Syntax::Absent;
  Field field = Field::None;  // its role in its parent
  ir::Op op = ir::Op::None;   // as a binary operator would be read; `~` is BitXor, `++` is Add
  uint16_t marks = 0;
  uint32_t size = 1;  // of its subtree
  ir::Span span;

  class Iterator {
   public:
    explicit Iterator(const Node* node) : node_(node) {}
    const Node& operator*() const { return *node_; }
    void operator++() { node_ += node_->size; }
    bool operator==(const Iterator&) const = default;

   private:
    const Node* node_;
  };
  [[nodiscard]] Iterator begin() const { return Iterator(this + 1); }
  [[nodiscard]] Iterator end() const { return Iterator(this + size); }

  explicit operator bool() const { return type != Syntax::Absent; }
  [[nodiscard]] bool is(Syntax other) const { return type == other; }
  [[nodiscard]] bool has(uint16_t mark) const { return (marks & mark) != 0; }
  [[nodiscard]] bool isStatement() const { return type >= Syntax::Error && type <= Syntax::Empty; }
  [[nodiscard]] bool isType() const { return type >= Syntax::TypeName; }
  [[nodiscard]] bool isFunction() const { return type == Syntax::Function || type == Syntax::Arrow; }
  [[nodiscard]] bool isPattern() const { return type == Syntax::ObjectPattern || type == Syntax::ArrayPattern; }

  const Node& operator[](Field wanted) const;
  const Node& operator[](Syntax wanted) const;
  // Both pass over Error nodes.
  [[nodiscard]] const Node& at(uint32_t position) const;
  [[nodiscard]] const Node& last() const;
};

inline constexpr Node kAbsent{};

inline const Node& Node::operator[](Field wanted) const {
  for (const Node& child : *this) {
    if (child.field == wanted) return child;
  }
  return kAbsent;
}

inline const Node& Node::operator[](Syntax wanted) const {
  for (const Node& child : *this) {
    if (child.type == wanted) return child;
  }
  return kAbsent;
}

inline const Node& Node::at(uint32_t position) const {
  for (const Node& child : *this) {
    if (!child.is(Syntax::Error) && position-- == 0) return child;
  }
  return kAbsent;
}

inline const Node& Node::last() const {
  const Node* found = &kAbsent;
  for (const Node& child : *this) {
    if (!child.is(Syntax::Error)) found = &child;
  }
  return *found;
}

// What is left of `node` without parentheses, `!`, `satisfies` and `(0, …)`.
inline const Node& unwrapped(const Node& node) {
  for (const Node* inner = &node;;) {
    if (inner->is(Syntax::Parentheses) || inner->is(Syntax::NonNull) || inner->is(Syntax::Satisfies)) {
      inner = &inner->at(0);
    } else if (inner->is(Syntax::Sequence) && inner->at(0).is(Syntax::Number) && !inner->at(2)) {
      inner = &inner->at(1);
    } else {
      return *inner;
    }
  }
}

// The same, and without casts.
inline const Node& uncast(const Node& node) {
  const Node* inner = &unwrapped(node);
  while (inner->is(Syntax::As) || inner->is(Syntax::Assertion)) {
    inner = &unwrapped(inner->at(inner->is(Syntax::As) ? 0 : 1));
  }
  return *inner;
}

struct Tree {
  std::vector<Node> nodes;  // the first is the root
  std::vector<ir::Span> comments;
  std::vector<ir::Span> errors;  // text that was skipped, or an empty span where a token is missing
  uint32_t errorCost = 0;        // tree-sitter's measure of how much is wrong
};

}  // namespace stallcheck::js
