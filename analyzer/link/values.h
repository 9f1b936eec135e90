// What expressions can evaluate to, once the heap is solved: objects, and constants across files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "link/call.h"
#include "link/heap.h"

namespace stallcheck::link {

class Values {
 public:
  Values(const Program& program, const models::Library& library);

  [[nodiscard]] Lists<ObjectId>::Range objects(NodeId node) const {
    return heap.contents(node == kNone ? kNone : slots[node]);
  }
  // Sorted, and each once.
  [[nodiscard]] std::vector<ObjectId> objects(const Call& call, const models::Operand& operand) const;
  [[nodiscard]] std::vector<FunctionId> functions(NodeId node) const;
  [[nodiscard]] bool shareObject(NodeId left, NodeId right) const;
  // Up to `most` of the Assign and Property nodes that can set the field that `object`.`name` reads.
  [[nodiscard]] std::vector<NodeId> stores(NodeId object, Name name, size_t most) const;
  [[nodiscard]] NodeId storedValue(NodeId store) const;

  // The expression that `node` stands for, through variables and fields that have one definition.
  [[nodiscard]] NodeId resolve(NodeId node, int depth = 0) const;
  // The value of a property in the object literal that `node` stands for, or kNone.
  [[nodiscard]] NodeId property(NodeId node, std::string_view name, int depth = 0) const;
  // The expression that the first present operand picks, following its fields, or kNone.
  [[nodiscard]] NodeId expression(const Call& call, const models::Operands& operands) const;
  [[nodiscard]] NodeId expression(const Call& call, const models::Operand& operand) const;
  // `setting || 10` counts as its default.
  [[nodiscard]] std::optional<double> number(NodeId node, int depth = 0) const;
  [[nodiscard]] std::optional<std::string> text(NodeId node, int depth = 0) const;

  // The Type that a variable, or a field of `this`, is declared with; or kNone.
  [[nodiscard]] NodeId declaredType(NodeId place) const;
  // The first entry of a library path whose conditions hold. Before `solved`, doubt counts as a function.
  [[nodiscard]] const models::Api* choose(const Call& call, models::PathId path) const;
  // Whether the constants at the top of a file are as a convention asks.
  [[nodiscard]] bool declares(FileId file, const models::Convention& convention) const;
  // The model of a Decorate node's decorator, or null.
  [[nodiscard]] const models::Api* decorator(NodeId decoration) const;

  const Program& program;
  const models::Library& library;
  Heap heap;
  std::vector<Slot> slots;                  // by node
  std::vector<Slot> returnSlots;            // by function
  std::vector<Slot> exportSlots;            // by file
  tsl::robin_map<NodeId, FileId> imported;  // by Import node
  bool solved = false;

 private:
  [[nodiscard]] bool passes(NodeId node, std::string_view test) const;
  [[nodiscard]] bool isFunction(NodeId node) const;
  [[nodiscard]] std::optional<std::string> joined(Siblings parts, std::string_view separator, int depth) const;
  [[nodiscard]] std::optional<std::string> textOfCall(NodeId node, int depth) const;
};

}  // namespace stallcheck::link
