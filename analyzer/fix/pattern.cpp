// A slow regular expression literal is replaced by a linear one that finds the same matches.
#include <fmt/core.h>

#include <algorithm>

#include "fix/kinds.h"
#include "fix/values.h"
#include "regex/rewrite.h"

namespace stallcheck::fix {
namespace {

// What the uses of a pattern can observe, as far as the file shows them.
regex::Observed observedBy(const Script& script, const Node& literal) {
  Nodes uses{&literal};
  const Node& holder = script.userOf(literal);
  if (holder.is(Syntax::Declarator) && holder[Field::Name].is(Syntax::Identifier) &&
      !script.parent(script.parent(holder)).is(Syntax::Export)) {
    uses = usesOf(script, holder[Field::Name]);
  }
  const auto methodOf = [&](const Node* use) {
    const Node& user = script.userOf(*use);
    return script.methodOf(user.is(Syntax::Arguments) ? script.parent(user) : script.callOn(*use));
  };
  const auto ignoresGroups = [&](const Node* use) {
    const Node& call = script.parent(script.userOf(*use));
    const Node& replacement = argumentOf(call, 1);
    return methodOf(use) == "test" || (methodOf(use) == "match" && isTested(script, call)) ||
           (methodOf(use) == "replace" && replacement.is(Syntax::String) &&
            script.text(replacement).find('$') == std::string_view::npos);
  };
  return {.groups = !std::ranges::all_of(uses, ignoresGroups),
          .everyMatch = !std::ranges::all_of(
              uses, [&](const Node* use) { return isAmong(methodOf(use), "test match replace exec search"); })};
}

}  // namespace

Proposal rewritePattern(const Subject& subject) {
  const Script& script = subject.script;
  const Node& literal = subject.node();
  if (!literal.is(Syntax::Regex)) return {};
  const std::string_view text = script.text(literal);
  const size_t slash = text.rfind('/');
  const std::optional<std::string> linear =
      regex::rewrite(text.substr(1, slash - 1), text.substr(slash + 1), observedBy(script, literal));
  if (!linear) return {};
  Draft draft{.message =
                  fmt::format("use {}, which finds the same matches in linear time", cited("/" + *linear + "/"))};
  draft.replace({literal.span.begin + 1, literal.span.begin + static_cast<uint32_t>(slash)}, *linear);
  return draft;
}

}  // namespace stallcheck::fix
