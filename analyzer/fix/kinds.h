// The kinds of fix. Each looks at the code at a finding, and gives nothing unless it knows all of its shape.
#pragma once

#include <string>

#include "fix/script.h"
#include "fix/writer.h"

namespace stallcheck::fix {

struct Subject {
  const Script& script;
  Writer& writer;
  uint32_t offset;  // where the finding begins
  bool scansArray;

  [[nodiscard]] const Node& node() const { return script.nodeAt(offset); }
  [[nodiscard]] const Node& call() const { return script.callAt(offset); }
};

// nested-loop
Proposal rememberSeen(const Subject& subject);
Proposal indexList(const Subject& subject);
Proposal joinChunksOnce(const Subject& subject);
Proposal accumulateInPlace(const Subject& subject);
Proposal walkQueue(const Subject& subject);
Proposal indexVector(std::string_view text, uint32_t offset);  // C++

// large-sort and heavy-call
Proposal shareCollator(const Subject& subject);
// A quick test that spares most files their parsing.
bool mayShareCollator(std::string_view text);

// sync-call
Proposal awaitCall(const Subject& subject);

// catastrophic-regex
Proposal rewritePattern(const Subject& subject);

// recursive-tick
Proposal yieldToLoop(const Subject& subject);

}  // namespace stallcheck::fix
