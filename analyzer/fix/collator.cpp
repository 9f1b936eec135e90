// `localeCompare` with options builds a collator for each comparison. One is built for all of them.
#include <fmt/core.h>

#include <algorithm>

#include "fix/kinds.h"
#include "fix/values.h"

namespace stallcheck::fix {
namespace {

bool isLiteral(const Node& expression) {
  return std::ranges::all_of(subtree(expression), [](const Node& node) {
    return node.is(Syntax::Object) || node.is(Syntax::Array) || node.is(Syntax::Pair) ||
           node.is(Syntax::PropertyName) || (node.type >= Syntax::Null && node.type <= Syntax::String);
  });
}

// The function that a sort is given, or the declaration of one that it is given by name.
const Node& comparatorOf(const Script& script, const Node& sort) {
  const Node& argument = uncast(argumentOf(sort, 0));
  if (argument.isFunction()) return argument;
  const Node& name = script.declarationOf(argument);
  return name.field == Field::Name ? script.parent(name) : kAbsent;
}

}  // namespace

bool mayShareCollator(std::string_view text) { return text.find("localeCompare") != std::string_view::npos; }

Proposal shareCollator(const Subject& subject) {
  const Script& script = subject.script;
  const Node& found = subject.call();
  const Nodes loops = loopsAround(script, found);
  const Node& sort = script.methodOf(found) == "localeCompare" && !loops.empty() ? *loops[0] : found;
  const Node& code = comparatorOf(script, sort);
  // A function declaration can be called before the line above it has run.
  const bool isHoisted = code.is(Syntax::FunctionDeclaration);
  const Node& site =
      isHoisted ? firstAfterImports(script, script.parent(code)) : siteOf(script, code.isFunction() ? sort : code);
  if (!site || script.lookUp("Intl", site)) return {};

  Draft draft{.message = "compare with one `Intl.Collator`"};
  std::string_view options;
  std::string name;
  for (const Node& call : subtree(code)) {
    const Nodes arguments = argumentsOf(call);
    if (script.methodOf(call) != "localeCompare" || arguments.size() != 3 || script.isInOptionalChain(call)) continue;
    const std::string_view these = script.text(Span{arguments[1]->span.begin, arguments[2]->span.end});
    const Node& receiver = receiverOf(call);
    const auto isSteady = [&](const Node* value) {
      const auto stays = [&](const Node* use) {
        return !isAssigned(script, *use) && useOf(script, *use) != Use::Changes;
      };
      return isLiteral(*value) ||
             (value->is(Syntax::Identifier) && script.declarationOf(*value) && &script.declarationOf(*value) < &site &&
              std::ranges::all_of(usesOf(script, *value), stays));
    };
    if (!isSteady(arguments[1]) || !isSteady(arguments[2]) || (!options.empty() && these != options) ||
        script.hasComment({receiver.span.end, call.span.end})) {
      continue;
    }
    options = these;
    draft.group = fmt::format("collator {} {}", site.span.begin, options);
    name = subject.writer.claim("collator", site, draft.group);
    if (!isLiteral(*arguments[1]) || !isLiteral(*arguments[2]))
      draft.doubt("a wrong locale now throws for a short list too");
    draft.insert(receiver.span.begin, name + ".compare(");
    draft.replace({receiver.span.end, arguments[0]->span.begin}, ", ");
    draft.replace({arguments[0]->span.end, call.span.end}, ")");
  }
  if (options.empty()) return {};
  subject.writer.surround(draft, site, {fmt::format("const {} = new Intl.Collator({});", name, options)});
  return draft;
}

}  // namespace stallcheck::fix
