// The maxima that validators declare: builder chains such as zod's, JSON Schema, and decorators on a class's fields.
#pragma once

#include "analysis/size.h"

namespace stallcheck::analysis {

class Schemas {
 public:
  explicit Schemas(const Code& code);

  // The expression that bounds what `steps` lead to, or kNone.
  [[nodiscard]] NodeId bound(NodeId schema, Steps steps, int depth = 0) const;
  // The same for a value annotated with this Type.
  [[nodiscard]] NodeId boundOfType(NodeId type, Steps steps) const;
  // The same for the value that gets as far as one check in a validator's chain. A check that `always` runs is
  // guarded only by a link that stops the chain.
  [[nodiscard]] NodeId boundBefore(NodeId check, bool always) const;

 private:
  [[nodiscard]] NodeId boundOfLiteral(NodeId schema, Steps steps, int depth) const;
  [[nodiscard]] NodeId boundOfCall(NodeId node, Steps steps, int depth) const;

  const Code& code_;
  const Program& program_;
  link::Index<NodeId> decorations_;  // by the member's name
};

}  // namespace stallcheck::analysis
