#include "costs/routes.h"

#include <fmt/core.h>

#include <cmath>

#include "analysis/traces.h"
#include "analysis/wording.h"

namespace stallcheck::costs {
namespace {

// A term that is this small a share of the stall is left out of the formula.
constexpr double kLeastShare = 0.001;
constexpr size_t kNearCalls = 2;
constexpr double kLeastMs = 0.001;
constexpr size_t kTermsInFormula = 4;
constexpr double kLargestSize = 1e12;

std::string_view originName(const Size& size) {
  switch (size.origin) {
    case Origin::Constant:
      return "constant";
    case Origin::Declared:
      return "declared";
    case Origin::Presumed:
    case Origin::Rows:
      return "rows";
    case Origin::Outside:
      return "outside";
    case Origin::Elapsed:
    case Origin::Connections:
    case Origin::State:
      return "state";
    case Origin::File:
    case Origin::Folder:
      return "file";
    case Origin::Inflated:
    case Origin::Client:
      return "client";
    default:
      return "unknown";
  }
}

std::optional<double> finite(double number) { return std::isinf(number) ? std::nullopt : std::optional(number); }

class RouteWriter {
 public:
  RouteWriter(const Code& code, EntryId entry, RouteCost& route) : code_(code), entry_(entry), route_(route) {}

  void add(const Term& term) {
    const Program& program = code_.program;
    RouteCost::Term written{locate(program, term.site),
                            term.ns,
                            {},
                            term.ms,
                            traceOf(code_, {entry_, {term.chain.rbegin(), term.chain.rend()}})};
    for (const Factor& factor : term.factors)
      written.factors.push_back({indexOf(factor, term.site), factor.power, factor.log});
    route_.terms.push_back(std::move(written));
  }

 private:
  uint32_t indexOf(const Factor& factor, NodeId site) {
    const Size& size = factor.size;
    NodeId subject = factor.subject;
    if (code_.program.is(subject, Kind::Array)) subject = code_.program.child(subject, 0);
    std::string name = spell(code_.program, subject);
    // `rows.filter(…)` goes by the name of `rows`.
    if (name.find('(') != std::string::npos)
      name = name.substr(0, std::min(name.rfind('.', name.find('(')), name.find('(')));
    if (name.empty()) name = factor.measure != Measure::Bytes ? "turns" : size.isClients() ? "body" : "data";
    if (factor.measure == Measure::Bytes) name = fmt::format("bytes({})", name);
    const double amount = size.isProven() ? pricedAmount(size, factor.measure) : 1;
    // Lists from one query are one size, however they are named; each field of a client's body is its own.
    const std::tuple identity(size.source, factor.measure, amount, size.grows() ? "" : name);
    if (const auto known = std::ranges::find(identities_, identity); known != identities_.end())
      return static_cast<uint32_t>(known - identities_.begin());
    identities_.push_back(identity);
    while (std::ranges::count(route_.sizes, name, &RouteCost::Size::name) > 0) name += '\'';
    const NodeId source = size.source != kNone ? size.source : site;
    route_.sizes.push_back(
        {name, std::string(originName(size)), std::string(factor.measure == Measure::Bytes ? "bytes" : unitOf(size)),
         size.grows() ? finite(size.judged()) : std::nullopt, finite(size.max), amount, locate(code_.program, source)});
    return static_cast<uint32_t>(identities_.size() - 1);
  }

  const Code& code_;
  EntryId entry_;
  RouteCost& route_;
  std::vector<std::tuple<NodeId, Measure, double, std::string>> identities_;
};

bool varies(const RouteCost::Size& size) { return size.origin != "constant"; }

std::string growthOf(const RouteCost& route) {
  std::pair<double, bool> highest{0, false};
  for (const RouteCost::Term& term : route.terms) {
    std::pair<double, bool> degree{0, false};
    for (const RouteCost::Factor& factor : term.factors) {
      if (varies(route.sizes[factor.size])) degree = {degree.first + factor.power, degree.second || factor.log};
    }
    highest = std::max(highest, degree);
  }
  if (highest.first == 0) return "1";
  return (highest.first == 1 ? "n" : fmt::format("n^{:g}", highest.first)) + (highest.second ? " log n" : "");
}

std::string formulaOf(const RouteCost& route) {
  // Terms over the same sizes are added up.
  std::vector<std::pair<std::string, double>> products;
  for (const RouteCost::Term& term : route.terms) {
    if (term.ms < route.stallMs * kLeastShare && term.factors.size() < 2) continue;
    std::string product;
    for (const RouteCost::Factor& factor : term.factors) {
      const std::string& name = route.sizes[factor.size].name;
      product += factor.power == 1 ? " × " + name : fmt::format(" × {}^{:g}", name, factor.power);
      if (factor.log) product += fmt::format(" × log2({})", name);
    }
    const auto known = std::ranges::find(products, product, &decltype(products)::value_type::first);
    known != products.end() ? void(known->second += term.ns) : void(products.emplace_back(product, term.ns));
  }
  std::string formula;
  for (const auto& [product, ns] : std::span(products).first(std::min(products.size(), kTermsInFormula)))
    formula += (formula.empty() ? "" : " + ") + nanosecondsText(ns) + product;
  return formula.empty() ? "0" : products.size() > kTermsInFormula ? formula + " + …" : formula;
}

// The sizes of the costliest term that has any grow together, and the others stay as they were judged.
void findBudget(RouteCost& route, double budgetMs) {
  const auto grows = [&](const RouteCost::Factor& factor) { return varies(route.sizes[factor.size]); };
  const auto lead =
      std::ranges::find_if(route.terms, [&](const auto& term) { return std::ranges::any_of(term.factors, grows); });
  if (lead == route.terms.end()) return;
  route.unit = route.sizes[std::ranges::find_if(lead->factors, grows)->size].unit;
  const auto msAt = [&](double amount) {
    double ns = 0;
    for (const RouteCost::Term& term : route.terms) {
      double product = term.ns;
      for (const RouteCost::Factor& factor : term.factors) {
        const RouteCost::Size& size = route.sizes[factor.size];
        const auto isSame = [&](const RouteCost::Factor& other) {
          return route.sizes[other.size].source == size.source;
        };
        const double scale = (size.unit == "bytes") == (route.unit == "bytes") ? 1
                             : size.unit == "bytes"                            ? kBytesPerRecord
                                                                               : 1 / kBytesPerRecord;
        const double value =
            grows(factor) && std::ranges::any_of(lead->factors, isSame) ? amount * scale : size.judgedAt;
        product *= std::pow(value, factor.power) * (factor.log ? std::log2(std::max(value, 2.0)) : 1);
      }
      ns += product;
    }
    return ns / 1e6;
  };
  double low = 1;
  double high = kLargestSize;
  if (msAt(low) >= budgetMs || msAt(high) < budgetMs) return;
  while (high / low > 1.01) (msAt(std::sqrt(low * high)) < budgetMs ? low : high) = std::sqrt(low * high);
  route.budgetReachedAt = rounded(high);
}

Timeline parsing(const Analysis& analysis, Stalls& stalls, const Prices& prices, EntryId index) {
  const Entry& entry = analysis.code.graph.entries()[index];
  const bool takesBody =
      entry.name.starts_with("POST") || entry.name.starts_with("PUT") || entry.name.starts_with("PATCH");
  for (const BodyLimit& limit : analysis.bodyLimits.all()) {
    if (!takesBody || !limit.model->parses || !limit.isKnown ||
        analysis.bodyLimits.find(limit.model->name, index) != &limit)
      continue;
    const Size body{.origin = Origin::Client, .max = limit.bytes, .source = limit.site};
    return {.through = stalls.priced(
                {limit.site, prices.of(limit.site, "json-parse-worst").ns, {{body, body, Measure::Bytes}}})};
  }
  return {};
}

// A helper that many routes share takes the largest size that any of them gives it, but a client's data that another
// handler reads is not in this route's request.
Polynomial withOwnClientData(const Analysis& analysis, Stalls& stalls, const Polynomial& stall,
                             std::span<const EntryId> route) {
  const Program& program = analysis.code.program;
  const std::vector<Entry>& entries = analysis.code.graph.entries();
  return stall.map([&](Term term) {
    const auto isOnPath = [&](FunctionId function) {
      return std::ranges::any_of(route, [&](EntryId entry) { return entries[entry].function == function; }) ||
             std::ranges::any_of(term.chain, [&](EdgeId edge) { return analysis.code.graph[edge].callee == function; });
    };
    bool isChanged = false;
    for (Factor& factor : term.factors) {
      const Size& size = factor.size;
      if (!size.isClients() || size.expected < size.max || size.source == kNone) continue;
      FunctionId reader = program[size.source].function;
      while (reader != kNone && analysis.contexts.entriesOf(reader).empty()) reader = program.function(reader).parent;
      // A whole request that is handed far along, as to a logger, is seldom read to its end there.
      const bool isFarRequest =
          std::isinf(size.max) && program.is(size.source, Kind::Parameter) && term.chain.size() > kNearCalls;
      const bool isOwn = reader != kNone
                             ? isOnPath(reader)
                             : size.entry == kNone || isOnPath(program[size.source].function) ||
                                   std::ranges::count(route, size.entry) > 0 || term.chain.size() <= kNearCalls;
      if (isOwn && !isFarRequest) continue;
      factor.bound = Size{.shape = size.shape};
      isChanged = true;
    }
    return isChanged ? stalls.priced(std::move(term)) : Polynomial(std::move(term));
  });
}

// The costliest, since a route's findings need not lie in one stretch.
const Finding* unpricedFinding(const RouteCost& route, std::span<const Finding> findings) {
  const Finding* worst = nullptr;
  for (const Finding& finding : findings) {
    const bool isOfRoute =
        finding.entry && finding.entry->location == route.entry.location && finding.entry->name == route.entry.name;
    if (isOfRoute && finding.severity != Severity::Note &&
        finding.stallMs > (worst != nullptr ? worst->stallMs : route.stallMs) &&
        std::ranges::count(route.terms, finding.location, &RouteCost::Term::location) == 0)
      worst = &finding;
  }
  return worst;
}

}  // namespace

std::vector<RouteCost> costsOfRoutes(const Analysis& analysis, Stalls& stalls, const Prices& prices, double budgetMs,
                                     std::span<const Finding> findings) {
  std::vector<RouteCost> routes;
  const std::vector<EntryId>& entries = analysis.contexts.entries();
  const std::vector<Entry>& all = analysis.code.graph.entries();
  for (size_t at = 0; at < entries.size();) {
    const size_t start = at;
    const EntryId first = entries[at];
    Timeline timeline = parsing(analysis, stalls, prices, first);
    for (; at < entries.size() && all[entries[at]].site == all[first].site && all[entries[at]].name == all[first].name;
         ++at)
      timeline.append(stalls.ofEntry(all[entries[at]]));
    const Polynomial stall =
        withOwnClientData(analysis, stalls, timeline.stall(), std::span(entries).subspan(start, at - start));
    RouteCost& route = routes.emplace_back(
        RouteCost{.entry = entryPointOf(analysis.code, analysis.contexts, first), .stallMs = stall.ms()});
    RouteWriter writer(analysis.code, entries[at - 1], route);
    for (const auto& term : stall.terms()) {
      if (term->ms >= kLeastMs || term->factors.size() > 1) writer.add(*term);
    }
    route.growth = growthOf(route);
    findBudget(route, budgetMs);
    if (const Finding* finding = unpricedFinding(route, findings)) {
      route.terms.insert(route.terms.begin(),
                         {finding->location, *finding->stallMs * 1e6, {}, *finding->stallMs, finding->trace});
      route.stallMs += *finding->stallMs;
      if (finding->cost)
        std::tie(route.growth, route.budgetReachedAt, route.unit) =
            std::tie(finding->cost->growth, finding->cost->budgetReachedAt, finding->cost->unit);
    }
    route.formula = formulaOf(route);
  }
  return routes;
}

}  // namespace stallcheck::costs
