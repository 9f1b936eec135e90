// The kinds of fix. Each looks at the code at a finding, and gives nothing unless it knows all of its shape.
#pragma once

#include <string>

#include "fix/script.h"
#include "fix/writer.h"
#include "report/report.h"

namespace stallcheck::fix {

struct Subject {
  const Script& script;
  Writer& writer;
  const report::Finding& finding;

  [[nodiscard]] const Node& node() const { return script.nodeAt(finding.place.span.begin); }
  [[nodiscard]] const Node& call() const { return script.callAt(finding.place.span.begin); }
};

// nested-loop
Proposal rememberSeen(const Subject& subject);
Proposal indexList(const Subject& subject);
Proposal joinChunksOnce(const Subject& subject);
Proposal accumulateInPlace(const Subject& subject);
Proposal walkQueue(const Subject& subject);
Proposal indexVector(std::string_view text, const report::Finding& finding);  // C++

// large-sort and heavy-call
Proposal shareCollator(const Subject& subject);

// sync-call
Proposal awaitCall(const Subject& subject);

// catastrophic-regex
Proposal rewritePattern(const Subject& subject);

// recursive-tick
Proposal yieldToLoop(const Subject& subject);

}  // namespace stallcheck::fix
