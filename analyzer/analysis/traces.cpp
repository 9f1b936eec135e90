#include "analysis/traces.h"

#include <fmt/core.h>

#include "analysis/wording.h"

namespace stallcheck::analysis {
namespace {

Location headOf(const Program& program, NodeId node) { return locate(program, node, Anchor::Cover::Head); }

std::string sentence(const Code& code, const Edge& edge) {
  const Program& program = code.program;
  const link::Function& callee = program.function(edge.callee);
  const NodeId holder = program[callee.node].parent;
  std::string_view name = program.text(callee.name);
  if (program.is(holder, Kind::Property) && (callee.flags & ir::kConstructor) != 0) {
    return fmt::format("constructs `{}`", program.textOf(program[holder].parent));
  }
  const std::string what = name.empty() ? "a callback" : fmt::format("`{}`", name);
  if (edge.guess == link::Guess::UniqueName)
    return fmt::format("calls {}, the only method of that name in the project", what);
  if (edge.guess == link::Guess::OwnerName) return fmt::format("probably calls {}, of the class that it names", what);
  if (edge.guess == link::Guess::HookName) return fmt::format("probably calls {}, a hook of that name", what);
  if (edge.guess == link::Guess::Handover) return fmt::format("hands {} to a library, which probably calls it", what);
  if (edge.isEvent) return fmt::format("emits an event that {} {}listens to", what, edge.guessed ? "probably " : "");
  switch (edge.when) {
    case When::Each:
      return fmt::format("calls {} for each item", what);
    case When::Microtask:
    case When::Later:
    case When::Timer:
      return fmt::format("schedules {}", what);
    case When::Unknown:
      return fmt::format("passes {} to {}", what, quoted(program, CallSite(program, edge.site).callee, "a library"));
    default:
      return fmt::format("calls {}", what);
  }
}

}  // namespace

Location locate(const Program& program, NodeId node, Anchor::Cover cover, ir::Span part) {
  const Anchor anchor{program.indexInFile(node), cover, part};
  const FileId file = program.fileOf(node);
  return {file, anchor.spanIn(*program.units()[file].module), anchor};
}

EntryPoint entryPointOf(const Code& code, const Contexts& contexts, EntryId index) {
  const Entry& entry = code.graph.entries()[index];
  const bool isBuiltIn = entry.library == "javascript";
  const std::string_view framework = entry.proof == Entry::Proof::Shape ? "handler shape"
                                     : !isBuiltIn                       ? entry.library
                                     : entry.kind == "timer"            ? "timer"
                                                                        : "--entry";
  return {entry.kind, entry.name, std::string(framework),
          headOf(code.program, entry.caller != kNone ? entry.caller : entry.site),
          contexts.exposures().ofEntry(index).exposure};
}

std::vector<Step> traceOf(const Code& code, const Route& route) {
  std::vector<Step> steps;
  if (route.entry == kNone) return steps;
  const Program& program = code.program;
  const Entry& entry = code.graph.entries()[route.entry];
  if (entry.proof == Entry::Proof::Shape) {
    steps.push_back(
        {headOf(program, entry.site), "has the parameters of a request handler, though no registration was found"});
  } else if (entry.isGuessed()) {
    steps.push_back({headOf(program, program.function(entry.function).node),
                     entry.proof == Entry::Proof::Handover ? "is probably called by the library that it is handed to"
                                                           : "is probably a handler, by the name of its decorator"});
  } else if (entry.function != kNone &&
             !program.contains(entry.caller != kNone ? entry.caller : entry.site,
                               program.function(entry.function).node) &&
             !program.is(program[entry.site].parent, Kind::Decorate)) {
    const std::string_view name = program.text(program.function(entry.function).name);
    steps.push_back({headOf(program, program.function(entry.function).node),
                     name.empty() ? "is handled here" : fmt::format("is handled by `{}`", name)});
  }
  for (const EdgeId edge : route.edges)
    steps.push_back({headOf(program, code.graph[edge].site), sentence(code, code.graph[edge])});
  return steps;
}

}  // namespace stallcheck::analysis
