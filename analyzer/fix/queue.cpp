// A queue that is drained by `shift` is walked by index.
#include <fmt/core.h>

#include <algorithm>

#include "fix/kinds.h"
#include "fix/values.h"

namespace stallcheck::fix {
namespace {

// `queue.length`, or a comparison of it with 0, at the start of the loop's condition.
const Node& emptinessTest(const Script& script, const Node& loop, const Node& queue) {
  const Node* test = &unwrapped(loop[Field::Condition]);
  while (test->is(Syntax::Binary) && test->op == Op::And) test = &unwrapped((*test)[Field::Left]);
  const bool isCompared = isAmong(script.operatorOf(*test), "> !== !=") && script.text((*test)[Field::Right]) == "0";
  const Node& length = isCompared ? (*test)[Field::Left] : *test;
  return script.propertyOf(length) == "length" && isSamePlace(script, length.at(0), queue) ? *test : kAbsent;
}

}  // namespace

Proposal walkQueue(const Subject& subject) {
  const Script& script = subject.script;
  const Node& shift = subject.call();
  const Node& queue = receiverOf(shift);
  const Nodes loops = loopsAround(script, shift);
  if (script.methodOf(shift) != "shift" || !queue.is(Syntax::Identifier) || loops.empty()) return {};
  const Node& loop = *loops[0];
  const Node& test = emptinessTest(script, loop, queue);
  const Node& declarator = declaratorOf(script, queue);
  if (!loop.is(Syntax::While) || !test || !isNew(script, queue) || !contains(loop[Field::Body], shift) ||
      script.hasComment(test.span) || script.hasComment(shift.span) ||
      &script.functionOf(declarator) != &script.functionOf(loop) ||
      script.parent(script.parent(declarator)).is(Syntax::Export)) {
    return {};
  }
  // The items now stay in the list, so nothing may look at it again: not even the next turn of an outer loop.
  if (loops.size() > 1 && !contains(*loops[1], declarator)) return {};
  for (const Node* use : usesOf(script, queue)) {
    if (use == &queue || contains(test, *use)) continue;
    const Node& call = script.callOn(*use);
    const bool isBefore = use < &loop && &script.functionOf(*use) == &script.functionOf(loop);
    const bool appends =
        script.methodOf(call) == "push" && (statementOf(script, call) || script.userOf(call).is(Syntax::Arrow));
    if (!appends && !(isBefore && useOf(script, *use) != Use::Escapes)) return {};
  }

  const Node& site = siteOf(script, loop);
  const std::string head = subject.writer.claim("head", site);
  Draft draft{.message = fmt::format("walk `{}` by index", script.text(queue))};
  draft.replace(test.span, fmt::format("{} < {}.length", head, script.text(queue)));
  draft.replace(shift.span, fmt::format("{}[{}++]", script.text(queue), head));
  subject.writer.surround(draft, site, {fmt::format("let {} = 0;", head)});
  return draft;
}

}  // namespace stallcheck::fix
