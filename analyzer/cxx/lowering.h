// Lowers the project's part of a translation unit into its files' modules. docs/c-and-cxx.md lists what becomes what.
//
// Every top-level statement is an Assign to a Symbol or a Global, which is how the driver merges a header's modules.
#pragma once

#include <deque>

#include "cxx/project.h"

namespace stallcheck::cxx {

// Null unless `expression` names a variable or a function.
const clang::ValueDecl* variableIn(const clang::Expr* expression);
// Whether it is named like the link to the next or the previous node of a list.
bool namesNeighbour(const clang::NamedDecl* declared);
bool isPointerToStruct(clang::QualType type);
// A global, or a field that lies inside one.
bool isInGlobal(const clang::Expr* place);

class Lowering {
 public:
  Lowering(clang::ASTContext& context, Project& project) : context_(context), project_(project) {}

  void run();

 private:
  using Ref = ir::Builder::Ref;
  using Kind = ir::Kind;
  using Arguments = llvm::ArrayRef<const clang::Expr*>;

  // A call or a construction, without its default arguments.
  struct CallSite {
    const clang::Expr* whole = nullptr;
    const clang::Expr* receiver = nullptr;
    Arguments arguments;
    ir::Span name;
    ir::Span span;  // from the name to the end
  };

  // declarations.cpp
  void declaration(const clang::Decl* declared);
  bool enterFileOf(clang::SourceLocation location);
  void defineFunction(const clang::FunctionDecl* function);
  void defineOverrides(const clang::CXXMethodDecl* method, const clang::CXXMethodDecl* overridden);
  void defineGlobal(const clang::VarDecl* variable);
  void defineFieldInitialiser(const clang::FieldDecl* field);
  void define(Ref target, Ref value, uint16_t flags = ir::kDeclaration);
  Ref function(const clang::FunctionDecl* function, const std::string& name, uint32_t flags, ir::Span span);
  Ref syntheticFunction(ir::Span span, uint32_t flags, llvm::function_ref<Ref(Ref function)> result);
  Ref memberInitialiser(const clang::CXXCtorInitializer* initialiser);
  Ref fieldValue(const clang::FieldDecl* field, const clang::Expr* value);
  Ref lambda(const clang::LambdaExpr* lambda);
  Ref local(const clang::VarDecl* variable);
  Ref bindings(const clang::VarDecl* variable);
  Ref initialValue(const clang::VarDecl* variable);
  std::optional<Ref> type(clang::QualType type, ir::Span span);
  Ref typed(Ref value, clang::QualType type);
  uint32_t variableOf(const clang::ValueDecl* variable);
  ir::Span spanOf(clang::SourceRange range);

  // statements.cpp
  Ref statement(const clang::Stmt* statement);
  Ref declarations(const clang::DeclStmt* declarations);
  Ref block(const clang::CompoundStmt* compound);
  Ref branch(const clang::IfStmt* choice);
  Ref switchStatement(const clang::SwitchStmt* choice);
  Ref tryStatement(const clang::CXXTryStmt* attempt);
  Ref opening(const clang::Stmt* initialiser);
  Ref afterOpening(Ref start, Ref rest);
  Ref condition(const clang::VarDecl* declared, const clang::Expr* test);
  Ref doLoop(const clang::DoStmt* loop);
  Ref rangeLoop(const clang::CXXForRangeStmt* loop);
  struct LoopParts {
    const clang::Stmt* start = nullptr;
    const clang::VarDecl* declared = nullptr;
    const clang::Expr* test = nullptr;
    const clang::Expr* step = nullptr;
    const clang::Stmt* body = nullptr;
    ir::Span head;
  };
  Ref loop(const LoopParts& parts);
  const clang::Expr* traversedCollection(const LoopParts& parts);

  // expressions.cpp
  Ref expression(const clang::Expr* expression);
  Ref unfolded(const clang::Expr* expression);
  std::optional<Ref> constant(const clang::Expr* expression);
  Ref reference(const clang::ValueDecl* declared, ir::Span span);
  Ref member(const clang::MemberExpr* member);
  Ref cast(const clang::CastExpr* cast);
  Ref unary(const clang::UnaryOperator* unary);
  Ref binary(clang::BinaryOperatorKind kind, const clang::Expr* left, const clang::Expr* right, ir::Span span);
  Ref increment(const clang::Expr* operand, bool upwards, ir::Span span);
  Ref aggregate(clang::QualType type, Arguments values, const clang::FieldDecl* unionMember, ir::Span span);
  Ref element(Ref collection, ir::Span span);
  Ref parts(const clang::Stmt* whole);
  static double millisecondsPerTick(clang::QualType duration);

  // places.cpp
  Ref store(const clang::Expr* place, Ref target, Ref value, ir::Span span, ir::Op op);
  bool isOutput(const clang::ParmVarDecl* parameter);
  Ref outputOf(const clang::FunctionDecl* function, unsigned position, ir::Span span);
  Ref withOutputs(Ref call, const clang::FunctionDecl* callee, const CallSite& site);
  std::optional<Ref> countOfArray(const clang::Expr* count, ir::Span span);
  std::optional<Ref> queueMacro(const clang::DoStmt* expansion);
  std::optional<Ref> listInsertion(const clang::BinaryOperator* assignment);
  Ref emptyList(ir::Span span) { return node(Kind::New, span, {named(Kind::Global, "linked_list", span)}); }
  static const clang::Expr* nodeOf(const clang::MemberExpr* link);
  static bool isListLink(const clang::MemberExpr* member);
  Ref orEmptyList(Ref value, clang::QualType place);
  static bool isListHead(const clang::ValueDecl* field);
  Ref assign(Ref target, Ref value, ir::Span span, ir::Op op = ir::Op::None);
  bool isSame(const clang::Expr* left, const clang::Expr* right);

  // pointers.cpp
  std::optional<Ref> slotsLike(const clang::Expr* place);
  std::optional<Ref> slotOfType(const clang::Expr* place);
  std::optional<Ref> storeOfFunction(const clang::BinaryOperator* assignment);
  std::optional<Ref> onTwoPointers(clang::BinaryOperatorKind kind, const clang::Expr* left, const clang::Expr* right,
                                   ir::Span span);
  Ref comparedValue(const clang::Expr* side);

  // containers.cpp
  Ref withInsertion(Ref call, const clang::FunctionDecl* callee, const CallSite& site);
  const clang::Expr* iteratedContainer(const LoopParts& parts);

  // calls.cpp
  CallSite siteOf(const clang::Expr* whole, clang::SourceLocation name, Arguments arguments);
  Ref call(const clang::CallExpr* call);
  Ref callOf(Ref callee, const CallSite& site, Kind kind = Kind::Call);
  Ref libraryCallOf(llvm::StringRef name, const CallSite& site, Kind kind = Kind::Call);
  Ref functionValue(const clang::FunctionDecl* function, bool dispatches, ir::Span span);
  Ref callable(const clang::Expr* value);
  Ref operatorCall(const clang::CXXOperatorCallExpr* call, const clang::FunctionDecl* callee, CallSite site);
  Ref construct(clang::QualType type, const clang::CXXConstructorDecl* constructor, const CallSite& site);
  Ref libraryConstruct(clang::QualType type, const CallSite& site);
  std::optional<Ref> destroy(clang::QualType type, llvm::function_ref<Ref()> object, ir::Span span);
  Ref unresolvedCall(const clang::RecoveryExpr* broken);

  // idioms.cpp
  Ref libraryFunction(const clang::FunctionDecl* callee, const CallSite& site);
  Ref libraryMethod(const clang::CXXMethodDecl* callee, const CallSite& site);
  std::optional<Ref> valueMethod(llvm::StringRef name, const CallSite& site);
  Ref emplace(llvm::StringRef name, clang::QualType container, const CallSite& site);
  Ref bind(const CallSite& site, bool appendsParameters);
  std::string streamClass(const clang::Expr* stream);

  // variants.cpp
  Ref spawn(llvm::StringRef name, const CallSite& site);
  Ref connect(llvm::StringRef name, const CallSite& site);
  std::optional<Ref> watcherMethod(const clang::CXXMethodDecl* set, clang::StringRef watcher, const CallSite& site);
  std::optional<Ref> watcherCallback(const clang::BinaryOperator* assignment);
  Ref libraryArgument(const clang::Expr* argument);
  const char* methodVariant(llvm::StringRef fullName, clang::QualType object, const CallSite& site);
  bool isFreshBlockingSocket(const clang::Expr* descriptor, const CallSite& site);
  bool isKept(const clang::Expr* stream);
  bool wasCalledOn(const CallSite& site, const clang::Expr* object, std::string_view methods);

  ir::Builder& builder() { return file_->builder; }
  Ref node(Kind kind, ir::Span span, std::initializer_list<Ref> children = {}) {
    return builder().add(kind, span, ir::kNone, children);
  }
  Ref named(Kind kind, llvm::StringRef text, ir::Span span, std::initializer_list<Ref> children = {}) {
    return builder().add(kind, span, builder().intern(text), children);
  }
  Ref operation(Kind kind, ir::Op op, ir::Span span, std::initializer_list<Ref> children) {
    const Ref made = node(kind, span, children);
    builder()[made].op = op;
    return made;
  }
  Ref number(double value, ir::Span span) { return builder().add(Kind::Number, span, builder().addNumber(value)); }
  Ref symbol(const clang::NamedDecl* declared, ir::Span span, llvm::StringRef role = "") {
    return named(Kind::Symbol, project_.symbolOf(declared, role), span);
  }
  Ref flagged(Ref made, uint16_t flags) {
    builder()[made].flags |= flags;
    return made;
  }
  Ref withChild(Ref parent, Ref child) {
    builder().append(parent, child);
    return parent;
  }
  Ref untyped(Ref value) { return builder()[value].kind == Kind::Typed ? builder().firstChild(value) : value; }
  ir::Span spanOf(const clang::Stmt* statement) { return spanOf(statement->getSourceRange()); }

  // Symbols that belong to a declaration without being it.
  static constexpr llvm::StringLiteral kVirtualSlot = "slot";
  static constexpr llvm::StringLiteral kDefaultValue = "default";

  // Deeper code becomes Unknown, and a problem says so.
  static constexpr int kMaxDepth = 1000;
  class Nesting {
   public:
    Nesting(Lowering& lowering, const clang::Stmt* at);
    ~Nesting() { --lowering_.depth_; }
    [[nodiscard]] bool tooDeep() const { return lowering_.depth_ > kMaxDepth; }

   private:
    Lowering& lowering_;
  };

  clang::ASTContext& context_;
  Project& project_;
  llvm::DenseSet<const clang::Decl*> visited_;
  llvm::DenseSet<std::pair<const ProjectFile*, const clang::ValueDecl*>> containers_;
  std::deque<const clang::Decl*> postponed_;  // met inside a definition, but defined at the top level

  // The top-level definition that is being lowered.
  ProjectFile* file_ = nullptr;
  ir::Span definitionSpan_;  // stands in for places in other files
  llvm::DenseMap<const clang::ValueDecl*, uint32_t> variables_;
  uint32_t function_ = 0;
  const clang::Stmt* body_ = nullptr;
  int depth_ = 0;
  bool reportedDepth_ = false;
};

}  // namespace stallcheck::cxx
