// The language-neutral module of one source file: a tree that keeps order and nesting, with names resolved.
//
// Nodes lie in pre-order. The subtree of n is [n, nodes[n].after), its first child is n + 1, and each next child is the
// previous one's `after`. Node 0 is the Function node of function 0, the file's top-level code.
// Spans are byte offsets into the file as saved, byte order mark included.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::ir {

inline constexpr uint32_t kNone = UINT32_MAX;

struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;
  bool operator==(const Span&) const = default;
};

// Each comment reads "value; [children]". "text" means that value indexes the module's strings.
enum class Kind : uint8_t {
  Unknown,   // [parts] anything else; the parts still run, and the result is not followed
  Null,      // null, undefined, nullptr, or an absent child
  Boolean,   // 0 or 1
  Number,    // index into numbers
  String,    // text, with escapes decoded
  Regex,     // text of the pattern as written; [String of flags]
  Template,  // [parts] joined as text

  Variable,  // index into variables
  Global,    // text; [receiver?] what the project does not declare: `JSON`, `uv_run`, `std::vector::push_back`
  Symbol,    // text; [object?] one place shared by all files: a C++ function, method, global or field.
             // The text is "display name" or "display name\x1f" followed by whatever makes it unique.
  Import,    // text of the specifier, or kNone and [specifier] when computed; the module's exports
  Exports,   // this file's exports; assigning to it is `module.exports = …`
  This,
  Super,   // the base class as a callee, or its methods as the object of a Member
  Member,  // text; [object]
  Index,   // [object, key]

  Call,  // [callee, arguments…]; the span starts at the callee's last name
  New,   // [class, arguments…]; the span starts at the class's last name

  Function,   // index into functions; [Parameter…, Type of the result?, Block]
  Parameter,  // index into variables; [Type?, default?]. A pattern is a hidden variable, unpacked at the body's start
  Class,      // text of its name or kNone; [base or Null, Type of each interface…, Property…]
  Object,     // [Property, Computed or Spread…]
  Array,      // [element or Spread…]
  Property,   // text; [value]. In a Class the value is a Function, a static's value, or a field's Type
  Computed,   // [key, value]
  Spread,     // [value]

  Assign,  // [Variable, Member, Index, Symbol or Exports, value]; op is None, or the operator of `+=`, `??=`, `++`…
  Binary,  // [left, right]
  Unary,   // [operand]
  Await,   // [value]
  Yield,   // [value]; a Spread for `yield*`
  Typed,   // [value, Type] an annotated initialiser, or a cast
  Type,    // some value of a type; see the Type operators

  Block,      // [statements…]; any expression is a statement. As an expression, its value is its last child's
  If,         // [condition, then, else?]; also `?:`
  Switch,     // [value, Case…]
  Case,       // [test or Null, statements…]
  Loop,       // [condition, step, body]; Null for an absent part. An initialiser stands before it, in a Block
  ForEach,    // [Variable, collection, body]. The spans of both loops cover the head only
  Try,        // [body, handler or Null, finaliser or Null]
  Return,     // [value?]
  Throw,      // [value?]
  Break,      // flagged kFar when labelled, or a goto
  Continue,   // likewise
  ExportAll,  // [Import]
  Decorate,   // text of the member, or kNone for the class and its constructor; [decorator, class, Number of the
              // parameter?]. It follows the class. A Type as the decorator gives that parameter's type
};

enum class Op : uint8_t {
  None,
  // Binary and Assign
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Power,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Nullish,
  In,
  InstanceOf,
  // Unary
  Not,
  Negate,
  ToNumber,
  TypeOf,
  Void,
  Delete,
  // Type. `Promise<T>`, `Readonly<T>` and `T | undefined` are T; a type that tells nothing is left out or Op::None
  NamedType,   // [Variable, Member, Import or Global that names it, Type arguments…]
  ListType,    // [Type of the element?]; value is its fixed length, or kNone
  TextType,    // value is its fixed capacity, or kNone
  NumberType,  // also booleans
  UnionType,   // [Types…]; also intersections
};

enum Flag : uint16_t {
  kDeclaration = 1U << 0U,  // Assign: the initialiser of a declaration
  kRest = 1U << 1U,         // Parameter
  kStatic = 1U << 2U,       // Property
  kGetter = 1U << 3U,       // Property
  kSetter = 1U << 4U,       // Property
  kInterface = 1U << 5U,    // Class: an interface or a type alias, whose base is the aliased Type
  kKeys = 1U << 6U,         // ForEach: over the keys, as in `for…in`
  kAwaits = 1U << 7U,       // ForEach: `for await`
  kBodyFirst = 1U << 8U,    // Loop: `do…while`
  kFar = 1U << 9U,          // Break, Continue
  kDynamic = 1U << 10U,     // Import: `import()`
  kTypeOnly = 1U << 11U,    // Import: `import type`, which loads nothing
  kOnce = 1U << 12U,        // Assign: runs once however often it is reached, as a static local's initialiser does
  kOverrides = 1U << 13U,   // Assign: [Global of a library's virtual method, the Symbol that overrides it]
  kInPlace = 1U << 14U,     // Assign: to an element that exists already, so the collection does not grow
};

struct Node {
  Kind kind = Kind::Unknown;
  Op op = Op::None;
  uint16_t flags = 0;
  uint32_t value = kNone;
  uint32_t after = 0;
  Span span;
};

enum FunctionFlag : uint32_t {
  kAsync = 1U << 0U,  // also a C++ coroutine
  kGenerator = 1U << 1U,
  kLexicalThis = 1U << 2U,   // an arrow function or a lambda
  kConstructor = 1U << 3U,   // field initialisers stand at the start of its body
  kServerAction = 1U << 4U,  // begins with "use server"; on function 0, the whole file does
  kProgramStart = 1U << 5U,  // `main`
};

struct Function {
  uint32_t name = kNone;  // text: its own name, or that of the variable or property it initialises
  uint32_t flags = 0;
};

struct Variable {
  uint32_t name = kNone;  // text; kNone for a hidden variable
  uint32_t function = 0;  // the function that declares it
};

// A comment that contains "stallcheck-ignore", without its comment markers.
struct Comment {
  Span span;
  std::string text;
};

struct Problem {
  uint32_t offset = 0;
  std::string message;
};

enum class Language : uint8_t { JavaScript, Cxx };

enum FileFlag : uint32_t {
  kShebang = 1U << 0U,
  kBrowser = 1U << 1U,  // begins with "use client"
  kOutline = 1U << 2U,  // it was not parsed; see js/outline.h
};

struct Module {
  Language language = Language::JavaScript;
  uint32_t flags = 0;
  std::vector<Node> nodes;
  std::vector<Function> functions;
  std::vector<Variable> variables;
  std::vector<double> numbers;
  std::string characters;            // every string, end to end, each once
  std::vector<uint32_t> stringEnds;  // where each one ends in `characters`
  std::vector<Comment> comments;
  std::vector<Problem> problems;

  [[nodiscard]] std::string_view text(uint32_t index) const {
    const uint32_t begin = index == 0 ? 0 : stringEnds[index - 1];
    return std::string_view(characters).substr(begin, stringEnds[index] - begin);
  }
};

// Of a Symbol's text.
inline std::string_view displayNameOf(std::string_view symbol) { return symbol.substr(0, symbol.find('\x1f')); }

}  // namespace stallcheck::ir
