// Turns the program into constraints on the heap. The class is split over constraints*.cpp: expressions, calls,
// declared types and library models.
#pragma once

#include <vector>

#include "link/linker.h"

namespace stallcheck::link {

class Constraints {
 public:
  // Visits every file, and works out which classes extend which.
  Constraints(Values& values, const Imports& imports, Linked& linked);

  // False when the step budget ran out first.
  bool solve();
  // The calls `x.call(…)` and `x.apply(…)` in which `x` is no function.
  [[nodiscard]] std::vector<NodeId> callsOfOwnMethods() const;

  void invoke(const Call& call, ObjectId callee, bool asBase = false);
  void bindArguments(Siblings arguments, bool spreads, FunctionId function);
  void bindCallback(const Call* call, const models::Callback& callback, FunctionId function);
  Slot operandSlot(const Call* call, const models::Operand& operand);
  void flow(const Call* call, const models::Operands& from, Slot to);

  [[nodiscard]] Values& values() const { return values_; }
  [[nodiscard]] Linked& linked() const { return linked_; }
  [[nodiscard]] ObjectId moduleOf(FileId file) const { return modules_[file]; }

  std::vector<NodeId> listeners;
  std::vector<NodeId> emits;
  std::vector<std::pair<ObjectId, const models::Api*>> subclasses;  // instances whose methods a model names

 private:
  struct Task {
    enum class Kind : uint8_t {
      Invoke,
      InvokeBase,
      InvokeOwn,  // a method that is itself named `call` or `apply`
      Callback,
      Returns,
      Instances,
      BindThis,
      Extend,
      Decorate
    };
    Kind kind;
    NodeId node = kNone;
    uint32_t target = kNone;  // a slot, or for Extend an object
    const models::Callback* callback = nullptr;
  };
  struct InheritedField {
    uint32_t position;  // of the constructor's argument
    Slot slot;
  };

  // constraints.cpp
  Slot visit(NodeId node);
  Slot evaluate(NodeId node);
  Slot visitGlobal(NodeId node);
  Slot visitImport(NodeId node);
  Slot visitMember(NodeId node);
  Slot load(Slot object, Name name);
  Slot visitIndex(NodeId node);
  [[nodiscard]] std::optional<std::vector<Name>> namesOf(NodeId key, bool isCalled) const;
  Slot visitParameter(NodeId node);
  Slot visitFunction(NodeId node);
  Slot visitClass(NodeId node);
  void visitClassMember(NodeId member, ObjectId constructor);
  Slot visitObject(NodeId node);
  void defineProperty(NodeId property, ObjectId holder);
  Slot visitArray(NodeId node);
  Slot visitAssign(NodeId node);
  Slot visitSuper(NodeId node);
  Slot either(Slot left, Slot right);
  Slot variableSlot(VariableId variable);
  Slot thisSlot(FunctionId function);
  Slot returnSlot(FunctionId function);

  // constraints_calls.cpp
  Slot visitCall(NodeId node);
  void visitProxy(const Call& call);
  void visitDecorate(NodeId node);
  void decorate(NodeId node, ObjectId object);
  void when(Slot slot, const Task& task);
  void perform(uint32_t task, ObjectId object);
  void takeResult(const Call& call, FunctionId function);
  [[nodiscard]] NodeId returnedParameter(NodeId value) const;
  [[nodiscard]] NodeId calledParameter(NodeId value) const;
  [[nodiscard]] bool isResultOfEachCall(NodeId value) const;
  uint32_t wrappedParameters(FunctionId function);

  // constraints_types.cpp
  Slot visitType(NodeId node);
  Slot visitTyped(NodeId node);
  void declareType(Slot slot, Slot type);
  void watchLater(Slot slot, const Watch& watch);
  void extend(ObjectId instance, ObjectId base);
  void separateInheritedFields(NodeId subclass, tsl::robin_set<NodeId>& separated);
  void useHierarchy();

  // constraints_models.cpp
  void invokeLibrary(const Call& call, models::PathId path, bool byName);
  void applyOwnModels();
  void invokeForeign(const Call& call);

  Values& values_;
  const Program& program_;
  const models::Library& library_;
  Heap& heap_;
  const Imports& imports_;
  Linked& linked_;
  FileId file_{0};
  Slot foreign_;
  std::vector<Task> tasks_;
  std::vector<Slot> variableSlots_;
  std::vector<Slot> thisSlots_;
  std::vector<bool> hasHome_;  // by function: its `this` is known from where it is written
  std::vector<uint32_t> wrapped_;
  std::vector<ObjectId> modules_;
  std::vector<Name> functionNames_;
  tsl::robin_map<uint64_t, Slot, MixedHash> sharedSlots_;  // globals and library modules, by name
  tsl::robin_map<uint64_t, Slot, MixedHash> loads_;        // by slot and name

  // Nothing is called, and no instance flows, until it is known which classes extend which.
  bool knowsHierarchy_ = false;
  std::vector<std::pair<Slot, Watch>> waiting_;
  std::vector<std::pair<Slot, Slot>> declaredTypes_;
  std::vector<NodeId> classes_;
  std::vector<NodeId> parameterStores_;                                    // `this.name = parameter` in constructors
  tsl::robin_map<ObjectId, std::vector<InheritedField>> inheritedFields_;  // by class that has no constructor
};

}  // namespace stallcheck::link
