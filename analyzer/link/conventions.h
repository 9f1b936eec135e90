// Entry points that no call registers: by decorator, by export and by the shape of their parameters.
#pragma once

#include "link/constraints.h"

namespace stallcheck::link {

class Conventions {
 public:
  explicit Conventions(Constraints& constraints);

  void applyDecorators();
  void applyExports(const std::vector<bool>& entryFiles);
  void applyShapes();

 private:
  void applyDecorator(NodeId node, const models::Decorates& model, std::string_view library);
  void admitMembers(FileId file, const models::Convention& convention);
  void admit(const Unregistered& entry);

  Constraints& constraints_;
  const Values& values_;
  const Program& program_;
  const models::Library& library_;
  Heap& heap_;
  Linked& linked_;
};

// With `nested`, also the functions inside exported objects and classes.
std::vector<std::pair<Name, FunctionId>> exportedFunctions(const Values& values, FileId file, bool nested);

// The static and instance methods of this name, of the classes that the expression `type` can be.
std::vector<FunctionId> methodsNamed(const Values& values, NodeId type, Name name);

}  // namespace stallcheck::link
