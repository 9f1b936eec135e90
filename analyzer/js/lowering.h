// Turns a Tree into a module in one walk. Each group of methods is defined in the file that its comment names.
//
// An expression returns its node. A statement emits any number of nodes into the current block. A type returns kNone
// when it tells nothing. Methods named `try…` return kNone, having added nothing, when their pattern does not match.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/imports.h"
#include "js/helpers.h"
#include "js/scopes.h"
#include "js/syntax.h"

namespace stallcheck::js {

using ir::Kind;
using ir::kNone;
using ir::Op;
using ir::Span;
using Ref = ir::Builder::Ref;

inline constexpr uint32_t kMaxDepth = 10'000;

// Gives a variable another value for as long as it lives.
template <typename Value>
class Override {
 public:
  Override(Value& variable, Value value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = saved_; }

 private:
  Value& variable_;
  Value saved_;
};

class Lowering {
 public:
  explicit Lowering(std::string_view text);
  ir::Module run(const Node& root) &&;

 private:
  class StateMachine;

  enum class Role : uint8_t {
    Plain,
    Require,    // made by createRequire
    Exports,    // the object that esbuild fills and then exports
    AsyncBody,  // the async function that Babel puts behind a wrapper
  };
  struct VariableFacts {
    Role role = Role::Plain;
    bool used = false;
    uint32_t specifier = kNone;  // of the module that it was initialised with
  };

  // What a function or class is being assigned to.
  struct Name {
    uint32_t text;
    bool declared;  // a variable in scope, which a function of the same name can use for itself
  };
  static constexpr Name kNameless{kNone, false};

  struct Frame {
    uint32_t function = 0;
    uint32_t thisVariable = kNone;  // the class, in its static code
    bool yieldAwaits = false;       // a generator that stands for an async function
    StateMachine* machine = nullptr;
  };

  static constexpr uint32_t kTypeParameter = kNone - 1;  // bound in place of a variable

  // lowering.cpp
  [[nodiscard]] std::string_view text(const Node& node) const {
    return {text_.data() + node.span.begin, node.span.end - node.span.begin};
  }
  uint32_t intern(const Node& node) { return out_.intern(text(node)); }
  uint32_t internDecoded(Span span);
  uint32_t literalText(const Node& node);
  uint32_t keyText(const Node& key);
  [[nodiscard]] std::string_view quoted(const Node& node) const;
  [[nodiscard]] uint32_t smallNumber(const Node& node) const;
  [[nodiscard]] bool isMember(const Node& node, std::string_view property) const;
  bool isGlobal(const Node& node, std::string_view name);
  bool isGlobalMember(const Node& node, std::string_view object, std::string_view property);
  Ref add(Kind kind, Span span, std::initializer_list<Ref> children = {}) {
    return out_.add(kind, span, kNone, children);
  }
  Ref withOp(Op op, Ref node);
  Ref withFlags(uint16_t flags, Ref node);
  Ref number(Span span, double value);
  Ref variable(Span span, uint32_t index);
  Ref global(Span span, std::string_view name);
  Ref member(Span span, Ref object, uint32_t name) { return out_.add(Kind::Member, span, name, {object}); }
  Ref assign(Span span, Ref target, Ref value) { return add(Kind::Assign, span, {target, value}); }
  Ref initialise(Span span, Ref target, Ref value) { return withFlags(ir::kDeclaration, assign(span, target, value)); }
  void emit(Ref statement) { out_.append(block_, statement); }
  void emitChildren(Ref block);
  bool tooDeep(const Node& node, uint32_t wrappers = 0);
  void adoptImplicitGlobals(ir::Module& module) const;

  // declarations.cpp
  uint32_t addVariable(uint32_t name, uint32_t function);
  uint32_t hiddenVariable() { return addVariable(kNone, frame_.function); }
  uint32_t declare(const Node& name, Space space);
  uint32_t declareBoth(const Node& name);
  uint32_t declared(const Node& name, Space space);
  Role roleOf(const Node& node);
  void hoistVars(const Node& body);
  void hoistBlock(const Node& block);
  void hoist(const Node& node);
  void hoistDeclarator(const Node& node);
  void declarePattern(const Node& pattern);
  static std::vector<const Node*> namesIn(const Node& pattern);
  void declarator(const Node& node);
  void bind(Span span, const Node& pattern, Ref value, uint16_t flags);
  void unpack(const Node& pattern, uint32_t source, uint16_t flags);
  Ref target(const Node& node);
  Name nameOf(const Node& target);

  // statements.cpp
  void statement(const Node& node);
  void statements(const Node& block);
  void expressionStatement(const Node& node);
  void effect(const Node& node);
  Ref body(const Node& node);
  Ref ifStatement(const Node& node);
  Ref switchStatement(const Node& node);
  Ref loop(const Node& node);
  Ref forLoop(const Node& node);
  Ref forEach(const Node& node);
  [[nodiscard]] Span headOf(const Node& loop) const;
  Ref tryStatement(const Node& node);
  void jump(const Node& node, Kind kind);

  // expressions.cpp
  Ref expression(const Node& wrapped, Name name = kNameless);
  Ref identifier(const Node& node);
  Ref templateString(const Node& node, bool raw = false);
  Ref regex(const Node& node);
  Ref list(Kind kind, const Node& node);
  Ref object(const Node& node);
  Ref property(const Node& node);
  Ref access(Span span, Ref object, const Node& key);
  Ref index(Span span, Ref object, const Node& key);
  Ref memberExpression(const Node& node);
  Ref subscript(const Node& node);
  Ref call(const Node& node, Name name);
  Ref trySpecialCall(const Node& node, Name name);
  [[nodiscard]] static Span callSpan(const Node& node);
  Ref assignment(const Node& node, Name name);
  Ref binary(const Node& node, Name name);
  Ref ternary(const Node& node, Name name);
  Ref unary(const Node& node);
  Ref yield(const Node& node);
  Ref jsx(const Node& node);
  Ref unknown(const Node& node);

  // functions.cpp
  struct Callable {
    uint32_t name = kNone;
    uint32_t flags = 0;               // kAsync without kGenerator turns a generator's yields into awaits
    const Node* classBody = nullptr;  // for a constructor
    bool wrapsModule = false;         // its `require`, `exports` and `module` are the file's own
  };
  Ref function(const Node& node, Callable callable);
  Ref functionExpression(const Node& node, Name name, bool wrapsModule = false);
  void functionDeclaration(const Node& node);
  void functionBody(const Node& node, const Node& skipped);
  void parameters(const Node& node, Ref function, bool wrapsModule);
  Ref parameter(const Node& node);
  [[nodiscard]] static const Node& patternOf(const Node& parameter);
  [[nodiscard]] static const Node& returned(const Node& function);
  [[nodiscard]] static const Node& onlyReturned(const Node& function);
  [[nodiscard]] bool hasDirective(const Node& block, std::string_view directive) const;

  // classes.cpp
  void classDeclaration(const Node& node, const Node& exporter);
  Ref classExpression(const Node& node, Name name, const Node& exporter = kAbsent);
  Ref classValue(const Node& node, uint32_t name, uint32_t self);
  [[nodiscard]] bool isConstructor(const Node& node) const;
  void constructor(const Node& node, const Node& classBody, Ref owner);
  void classMember(const Node& node, Ref owner, uint32_t self);
  Ref defaultConstructor(const Node& classBody, bool hasBase);
  Ref fieldInitialisers(const Node& classBody);
  void parameterProperties(const Node& constructor);
  void classEpilogue(const Node& node, uint32_t self);
  void decorators(const Node& holder, uint32_t self, uint32_t memberName, uint32_t position = kNone);
  void decorate(Span span, Ref decorator, Ref owner, uint32_t memberName, uint32_t position);
  uint32_t memberName(const Node& node);
  static uint16_t propertyFlags(const Node& node);

  // types.cpp
  Ref type(const Node& node);
  Ref typed(Span span, Ref value, const Node& annotation);
  Ref typedByArgument(const Node& call, Ref value);
  std::string_view typeParameterIn(std::string_view type);
  bool givesResult(const Node& parameter, const Node& function);
  Ref typeNode(Op op, Span span, uint32_t value = kNone);
  void appendTypes(const Node& list, Ref owner);
  Ref literalType(const Node& node);
  Ref keywordType(Span span, std::string_view keyword);
  Ref listType(Span span, const Node& element);
  Ref namedType(const Node& node);
  Ref typeName(const Node& node);
  Ref tupleType(const Node& node);
  Ref unionType(const Node& node);
  Ref mergeTypes(Span span, const std::vector<Ref>& parts);
  Ref objectType(const Node& node);
  bool fieldTypes(const Node& node, Ref owner);
  void declareTypeParameters(const Node& owner);
  void typeDeclaration(const Node& node);
  void enumDeclaration(const Node& node);

  // modules.cpp
  Ref importOf(Span span, const Node& specifier, uint16_t flags);
  uint32_t specifierName(const Node& name);
  void hoistImport(const Node& node);
  void importStatement(const Node& node);
  void exportStatement(const Node& node);
  void exportSpecifier(const Node& node, const Node& statement);
  void exportDeclaration(const Node& node, const Node& statement);
  void exportAs(Span span, uint32_t name, Ref value);
  static const Node& outermostName(const Node& name);
  void namespaceDeclaration(const Node& node);
  bool isRequire(const Node& callee);
  bool isExports(const Node& node);
  [[nodiscard]] bool makesRequire(const Node& value) const;
  bool isModuleWrapper(const Node& callee);

  // compiled_modules.cpp
  void findEsbuildExports(const Node& program);
  bool isModuleBoilerplate(const Node& node);
  Ref tryCompiledModuleCall(const Node& node);
  Ref tryDefineExport(const Node& node);
  Ref tryDynamicImport(const Node& node);
  Ref required(Span span, uint32_t variable);
  Ref tryExportKeys(const Node& node);
  Ref tryExportStar(const Node& node);
  Ref tryExportGetters(const Node& node);
  [[nodiscard]] const Node& entryOf(const Node& object, std::string_view key) const;
  Ref getterValue(const Node& getter);

  // compiled_calls.cpp
  [[nodiscard]] Helper helperOf(const Node& node) const;
  [[nodiscard]] bool definesHelper(const Node& name) const;
  Ref tryHelperCall(const Node& node, Name name);
  Ref createBinding(const Node& node);
  Ref spreads(Kind kind, const Node& node);
  [[nodiscard]] const Node& awaitedGenerator(const Node& node) const;
  [[nodiscard]] const Node& asyncBodyOf(const Node& declaration) const;
  const Node& forwardedAsyncBody(const Node& function);

  // compiled_classes.cpp
  Ref inherits(const Node& node);
  Ref createClass(const Node& node);
  Ref defineField(const Node& node);
  Ref privateField(Span span, const Node& object, const Node& store);
  Ref privateGet(const Node& node);
  Ref privateSet(const Node& node);
  Ref tryPrivateInitialiser(const Node& node);
  Ref tryDecorate(const Node& node);
  void metadata(const Node& node, const Node& owner, uint32_t memberName);
  Ref reflectedType(const Node& node);

  std::string_view text_;
  ir::Builder out_;
  Scopes scopes_;
  std::vector<VariableFacts> facts_;                        // by variable
  std::unordered_map<uint32_t, uint32_t> implicitGlobals_;  // names assigned but never declared, and their variables
  Frame frame_;
  Ref block_ = kNone;
  Ref preamble_ = kNone;        // declarations that the source does not spell out
  uint32_t namespace_ = kNone;  // the variable that receives exports in place of the file
  uint32_t depth_ = 0;
  bool hasPrivateHelpers_;
};

}  // namespace stallcheck::js
