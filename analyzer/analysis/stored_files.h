// Ties a file or folder that is read to the serving code that writes it, by what their paths are made of.
#pragma once

#include <vector>

#include "analysis/contexts.h"

namespace stallcheck::analysis {

class StoredFiles {
 public:
  struct Write {
    NodeId site;
    NodeId content;
    bool appends;  // or writes back what it has read, with more
    bool hasFixedName;
    std::vector<uint64_t> parts;
  };
  struct Match {
    bool namedByRequest = false;  // the path is made from something that a request carries
    std::vector<const Write*> writes;
  };

  StoredFiles(const Code& code, const Contexts& contexts);
  [[nodiscard]] Match match(NodeId path, bool isFolder) const;

 private:
  // The variables, fields, helpers and texts that a path is built from.
  struct Parts {
    std::vector<uint64_t> keys;
    uint64_t fixedName = 0;  // the last part, when it is a constant
    bool fromRequest = false;
    bool isShipped = false;
    int steps = 0;
  };

  void collect(NodeId node, bool isLast, Parts& parts) const;
  void collectVariable(NodeId node, bool isLast, Parts& parts) const;
  void collectCall(NodeId node, bool isLast, Parts& parts) const;

  const Code& code_;
  const Program& program_;
  const Contexts& contexts_;
  std::vector<Write> writes_;
};

}  // namespace stallcheck::analysis
