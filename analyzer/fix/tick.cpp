// A cycle of ticks or microtasks continues through `setImmediate`.
#include "fix/kinds.h"

namespace stallcheck::fix {

Proposal yieldToLoop(const Subject& subject) {
  const Script& script = subject.script;
  const Node& call = subject.call();
  const Node& callee = calleeOf(call);
  const bool isTick = script.propertyOf(callee) == "nextTick" && script.text(callee[Field::Object]) == "process";
  // An import that lost its last use would fail the project's own checks.
  const bool isImported = static_cast<bool>(script.declarationOf(callee[Field::Object]));
  if (isTick && isImported && script.referencesTo(script.declarationOf(callee[Field::Object])).size() == 1) return {};
  if ((!isTick && !script.isGlobal(callee, "queueMicrotask")) || script.hasComment(callee.span)) return {};

  Draft draft{.message = "continue with `setImmediate`"};
  draft.doubt("timers and other requests now run between the steps");
  draft.replace(callee.span, script.lookUp("setImmediate", call) ? "globalThis.setImmediate" : "setImmediate");
  return draft;
}

}  // namespace stallcheck::fix
