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

// recursive-tick
Proposal yieldToLoop(const Subject& subject);

}  // namespace stallcheck::fix
