#include "analysis/middleware.h"

namespace stallcheck::analysis {
namespace {

// The `/chat` of `POST /chat` or `middleware /chat limit`; or "".
std::string_view urlIn(std::string_view name) {
  name.remove_prefix(std::min(name.find('/'), name.size()));
  return name.substr(0, name.find_first_of(" *"));
}

}  // namespace

Middleware::Middleware(const Code& code, const Contexts& contexts) : code_(code) {
  for (const EntryId id : contexts.entries()) {
    const Entry& entry = code.graph.entries()[id];
    if (entry.function != kNone && entry.name.starts_with("middleware"))
      mounted_.emplace_back(&entry, urlIn(entry.name));
  }
}

const std::vector<FunctionId>& Middleware::before(EntryId entry) {
  const auto [known, isNew] = before_.try_emplace(entry);
  if (isNew && entry != kNone) known->second = find(code_.graph.entries()[entry]);
  return known->second;
}

std::vector<FunctionId> Middleware::find(const Entry& entry) const {
  std::vector<FunctionId> functions;
  const Program& program = code_.program;
  const auto packageOf = [&](NodeId node) -> const std::string& {
    return program.units()[program.fileOf(node)].packageFolder;
  };
  const auto sharesRouter = [&](const Entry& earlier) {
    return earlier.site < entry.site && program.isCall(earlier.site) && program.isCall(entry.site) &&
           program.samePlace(Call(program, earlier.site).receiver, Call(program, entry.site).receiver);
  };
  const std::string_view url = urlIn(entry.name);
  for (const auto& [earlier, prefix] : mounted_) {
    // With no prefix, it covers only the routes that are added later to the same router.
    const bool covers = prefix.size() <= 1
                            ? sharesRouter(*earlier)
                            : url.starts_with(prefix) && packageOf(earlier->site) == packageOf(entry.site);
    if (covers && earlier->site != entry.site) functions.push_back(earlier->function);
  }
  if (!program.isCall(entry.site)) return functions;
  for (const NodeId argument : Call(program, entry.site).arguments) {
    const std::vector<FunctionId> given = code_.values.functions(argument);
    if (std::ranges::binary_search(given, entry.function)) break;
    functions.insert(functions.end(), given.begin(), given.end());
  }
  return functions;
}

}  // namespace stallcheck::analysis
