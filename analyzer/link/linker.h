// Turns the program into constraints on the heap, and solves them.
// The class is split over linker*.cpp: the language, calls, library models, guesses by name, and entry points that
// nothing registers.
#pragma once

#include <vector>

#include "link/values.h"

namespace stallcheck::link {

// A call that was bound by something other than the value of its callee.
struct IndirectCall {
  enum class Reason : uint8_t { UniqueName, Event };
  NodeId site;
  FunctionId function;
  Reason reason;
  NodeId registration = kNone;  // of the listener
};

// A function that is an entry point by where it is exported, by its parameters or by a decorator.
struct Unregistered {
  FunctionId function;
  const models::Callback* handler;
  std::string_view library;
  NodeId decoration = kNone;
  Name exportName = kNone;
  FileId exportedFrom = kNone;
  bool byShape = false;
};

struct Linked {
  std::vector<Unregistered> unregistered;
  tsl::robin_map<NodeId, models::PathId> receives;  // what a library passes to a Parameter
  std::vector<IndirectCall> indirectCalls;
  std::vector<std::pair<NodeId, FunctionId>> inheritedConstructors;
  std::vector<NodeId> wrappedCalls;  // a wrapper's call of its argument; the wrapper's callers get that edge instead
  std::vector<Name> getterNames;
  std::vector<models::PathId> anyMembers;  // by name
  bool complete = true;
};

// Fills and solves `values`. The exports of `entryFiles` are request handlers.
Linked linkProgram(Values& values, const ir::ImportResolver& resolve, const std::vector<bool>& entryFiles);

class Linker {
 public:
  Linker(Values& values, const ir::ImportResolver& resolve);
  Linked run(const std::vector<bool>& entryFiles);

 private:
  struct Task {
    enum class Kind : uint8_t { Invoke, InvokeBase, Callback, Returns, BindThis, Extend, Decorate };
    Kind kind;
    NodeId node = kNone;
    uint32_t target = kNone;  // a slot, or for Extend an object
    const models::Callback* callback = nullptr;
  };

  // linker.cpp
  Slot visit(NodeId node);
  Slot evaluate(NodeId node);
  Slot visitGlobal(NodeId node);
  Slot visitImport(NodeId node);
  Slot visitMember(NodeId node);
  Slot visitFunction(NodeId node);
  Slot visitClass(NodeId node);
  void visitClassMember(NodeId member, ObjectId constructor);
  Slot visitObject(NodeId node);
  void defineProperty(NodeId property, ObjectId holder);
  Slot visitArray(NodeId node);
  Slot visitAssign(NodeId node);
  Slot visitType(NodeId node);
  Slot visitSuper(NodeId node);
  Slot either(Slot left, Slot right);
  Slot variableSlot(VariableId variable);
  Slot thisSlot(FunctionId function);
  Slot returnSlot(FunctionId function);

  // linker_calls.cpp
  Slot visitCall(NodeId node);
  void when(Slot slot, const Task& task);
  void perform(uint32_t task, ObjectId object);
  void invoke(NodeId node, ObjectId callee, bool asBase);
  void bindArguments(Siblings arguments, bool spreads, FunctionId function);
  [[nodiscard]] NodeId returnedParameter(NodeId value) const;
  uint32_t wrappedParameters(FunctionId function);
  void extend(ObjectId instance, ObjectId base);
  void matchEvents();

  // linker_guesses.cpp
  void guessByName();

  // linker_models.cpp
  void invokeLibrary(const Call& call, models::PathId path, bool byName);
  void invokeForeign(const Call& call);
  Slot operandSlot(const Call* call, const models::Operand& operand);
  void flow(const Call* call, const models::Operands& from, Slot to);
  void bindCallback(const Call* call, const models::Callback& callback, FunctionId function);

  // linker_conventions.cpp
  void visitDecorate(NodeId node);
  void decorate(NodeId node, ObjectId decorator);
  void applyDecorators();
  void applyDecorator(NodeId node, const models::Decorates& model, std::string_view library);
  void admitMembers(FileId file, const models::Convention& convention);
  void applyExports(const std::vector<bool>& entryFiles);
  void applyShapes();
  void admit(const Unregistered& entry);
  std::vector<std::pair<Name, FunctionId>> exportedFunctions(FileId file, bool nested) const;

  Values& values_;
  const Program& program_;
  const models::Library& library_;
  Heap& heap_;
  const ir::ImportResolver& resolve_;
  Linked linked_;
  FileId file_ = 0;
  Slot foreign_;
  std::vector<Task> tasks_;
  std::vector<Slot> variableSlots_;
  std::vector<Slot> thisSlots_;
  std::vector<bool> hasHome_;  // by function: its `this` is known from where it is written
  std::vector<uint32_t> wrapped_;
  std::vector<ObjectId> modules_;
  tsl::robin_map<uint64_t, Slot, MixedHash> sharedSlots_;  // globals and library modules, by name
  tsl::robin_map<uint64_t, Slot, MixedHash> loads_;        // by slot and name
  std::vector<NodeId> listeners_;
  std::vector<NodeId> emits_;
  std::vector<std::pair<ObjectId, const models::Api*>> subclasses_;  // instances whose methods a library calls
};

}  // namespace stallcheck::link
