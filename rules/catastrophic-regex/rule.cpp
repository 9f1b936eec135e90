#include <cmath>

#include "regex/verdict.h"
#include "rules/check.h"

namespace stallcheck::rules {
namespace {

// Constants can be defined in terms of themselves, so walks through them are counted.
constexpr int kMaxParts = 256;

struct Pattern {
  NodeId node;
  std::string text;
  std::string flags;
  bool isComplete = true;  // else each unknown part stands as a plain word
};

struct Match {
  NodeId site;
  const models::Api* api;
};

// The pattern with a harmless stand-in for each part that is not constant.
std::string textWithGaps(const Check& check, NodeId node, bool& isComplete, int& parts) {
  const Program& program = check.program;
  // A C++ string that starts as a constant may be filled by a later call.
  const NodeId place = program.unwrap(node);
  if (program.is(place, Kind::Variable) && !check.graph.writersOf(program[place].variable()).empty()) {
    isComplete = false;
    return "1";
  }
  if (std::optional<std::string> text = check.values.text(node)) return std::move(*text);
  node = check.values.resolve(node);
  if (program.is(node, Kind::Regex)) return std::string(program.textOf(node));
  std::string text;
  if (++parts < kMaxParts &&
      (program.is(node, Kind::Template) || (program.is(node, Kind::Binary) && program[node].op == Op::Add))) {
    for (const NodeId part : program.children(node)) text += textWithGaps(check, part, isComplete, parts);
    return text;
  }
  isComplete = false;
  return "1";
}

// `text.replace(/x+/g, 'y')` just before leaves no run of the character that the witness repeats.
bool runsAreCollapsed(const Check& check, NodeId subject, const regex::Verdict& verdict) {
  const Program& program = check.program;
  if (verdict.witness.pumps.size() != 1) return false;
  const std::string& pump = verdict.witness.pumps[0].pump;
  subject = check.values.resolve(subject);
  for (int link = 0; link < kMaxParts && program.is(subject, Kind::Call);
       ++link, subject = check.values.resolve(Call(program, subject).receiver)) {
    const NodeId pattern = check.values.resolve(CallSite(program, subject).argument(0));
    if (!check.graph.hasTrait(subject, Trait::Replaces) || !program.is(pattern, Kind::Regex)) continue;
    const std::string_view text = program.textOf(pattern);
    const std::string with = check.values.text(CallSite(program, subject).argument(1)).value_or("");
    const bool coversPump = with.size() == 1 && (pump.find_first_not_of(with) == std::string::npos ||
                                                 (with == " " && text.starts_with("\\s")));
    if (coversPump && (text.ends_with('+') || text.ends_with("{2,}"))) return true;
  }
  return false;
}

// A URL or a header, or a part of one, that has not been decoded.
bool isOneLine(const Check& check, NodeId text) {
  const Program& program = check.program;
  for (int link = 0; link < kMaxParts && text != kNone; ++link) {
    text = check.values.resolve(text);
    for (const ObjectId object : check.values.objects(text)) {
      const models::PathId path = check.values.heap[object].path;
      if (const models::Data* data = path == models::kNoPath ? nullptr : check.values.library.data(path))
        return data->oneLine;
    }
    const bool hasDefault = program[text].op == Op::Or || program[text].op == Op::Nullish;
    const bool isMethodCall = !CallSite(program, text).method().empty();
    const bool isPart = program.is(text, Kind::Member) || program.is(text, Kind::Index);
    text = hasDefault || isMethodCall || isPart ? program.firstChild(text) : kNone;
  }
  return false;
}

bool hasLineBreak(const regex::Witness& witness) {
  std::string text = witness.suffix;
  for (const regex::Pump& pump : witness.pumps) text += pump.prefix + pump.pump;
  return text.find_first_of("\r\n") != std::string::npos;
}

Size subjectOf(Check& check, const Match& match) {
  const Call call(check.program, match.site);
  Size size = check.sizes.of(call, match.api->matches->subject, Measure::Bytes);
  if (size.grows() && size.shape == Shape::List) size = {};  // all the rows together are no one text
  const NodeId limit = call.plain(match.api->matches->subject) == kNone
                           ? check.analysis.schemas.boundBefore(match.site, match.api->matches->always)
                           : kNone;
  if (limit != kNone) size.cap(check.sizes.of(limit, Measure::Value), limit);
  return size;
}

void describeUse(Check& check, const Match& match, const regex::Verdict& verdict, bool isPossible, Report& report) {
  const Size subject = subjectOf(check, match);
  const NodeId text = Call(check.program, match.site).plain(match.api->matches->subject);
  const bool isExponential = verdict.status == regex::Status::Exponential;
  const bool isLongEnough = isPossible && subject.mayReach(*report.cost->budgetReachedAt) &&
                            subject.origin != Origin::Constant && !runsAreCollapsed(check, text, verdict);
  report.runsAt = match.site;
  report.chain = check.sizes.chain(subject);
  if (isLongEnough && subject.isProven()) {
    report.severity = severityOf(subject);
  } else if (isLongEnough && isExponential) {
    report.severity = Severity::Warning;
  }
  if (isExponential && isPossible) report.whenUnknown = Severity::Warning;
  // A validator is built at start-up and runs on each request that it checks.
  if (text == kNone && !check.contexts.serves(match.site))
    report.whenStartingUp = isExponential ? Severity::Error : Severity::Warning;
  report.message += "; its input is " + check.origin(subject, Measure::Bytes);
  if (!isPossible) report.message += ", which cannot hold the line break that makes it slow";
  report.weightMs =
      verdict.stepsAt(std::min(subject.max, subject.isProven() ? 1e5 : 1e3)) * check.unitMs(match.site, "regex-step");
  if (!check.program.contains(match.site, report.node)) report.labels.emplace_back(match.site, "it runs here");
  check.explain(report, subject, Measure::Bytes);
}

void judge(Check& check, const Pattern& pattern, const Match* match) {
  const Program& program = check.program;
  regex::Use use = regex::Use::Search;
  if (match != nullptr && match->api->matches->whole) use = regex::Use::Whole;
  if (match != nullptr && match->api->makes && !match->api->makes->count.empty() &&
      match->api->trait != Trait::Replaces)
    use = regex::Use::Every;
  regex::Verdict verdict = check.settings.judge(pattern.text, pattern.flags, use, program.languageOf(pattern.node));
  bool isPossible = true;
  if (match != nullptr && verdict.slow() && hasLineBreak(verdict.witness) &&
      pattern.flags.find('s') == std::string::npos &&
      isOneLine(check, Call(program, match->site).plain(match->api->matches->subject))) {
    // On such text a dot matches everything, as it does with the flag `s`.
    regex::Verdict onOneLine =
        check.settings.judge(pattern.text, pattern.flags + 's', use, program.languageOf(pattern.node));
    isPossible = onOneLine.status != regex::Status::Linear;
    if (onOneLine.slow()) verdict = std::move(onOneLine);
  }
  if (!verdict.slow()) {
    const bool isProblem = verdict.status != regex::Status::Linear && pattern.isComplete &&
                           check.contexts.roleOf(pattern.node) != Role::Test;
    if (isProblem)
      check.problem(
          pattern.node,
          fmt::format("{} pattern: {}", verdict.status == regex::Status::Invalid ? "invalid" : "cannot judge this",
                      verdict.message));
    return;
  }
  const double length = verdict.lengthFor(check.budgetMs / check.unitMs(pattern.node, "regex-step"));
  const Cost cost{verdict.growth(), length < 100 ? std::round(length) : rounded(length), "characters"};
  Report report{.node = pattern.node,
                .severity = Severity::Note,
                .message = fmt::format("this pattern backtracks in {} time and {}",
                                       verdict.status == regex::Status::Exponential ? "exponential"
                                       : verdict.degree == 2                        ? "quadratic"
                                                                                    : cost.growth,
                                       check.reaches(cost)),
                .help = verdict.advice,
                .cost = cost,
                .anywhere = Severity::Note,
                .extent = Extent::Kind::Pattern};
  if (match != nullptr) describeUse(check, *match, verdict, isPossible, report);
  if (match == nullptr && verdict.status == regex::Status::Exponential &&
      check.contexts.roleOf(pattern.node) == Role::Server) {
    report.severity = report.whenUnknown = Severity::Warning;
    report.anywhere = Severity::Warning;
  }
  Finding* finding = check.report(std::move(report));
  if (finding == nullptr) return;
  finding->witness = Witness{{}, verdict.witness.suffix};
  for (const regex::Pump& pump : verdict.witness.pumps) finding->witness->pumps.push_back({pump.prefix, pump.pump});
  if (program.is(pattern.node, Kind::Regex)) {
    const ir::Span slowPart{verdict.faultBegin + 1, verdict.faultEnd + 1};  // after the slash
    finding->labels.insert(finding->labels.begin(),
                           {locate(program, pattern.node, Anchor::Cover::Part, slowPart), verdict.message});
  } else {
    finding->message += fmt::format("; the slow part is `{}`",
                                    pattern.text.substr(verdict.faultBegin, verdict.faultEnd - verdict.faultBegin));
  }
}

// Whether its function puts the pattern in a field, as in a query's filter, which the database then matches.
bool isStoredInField(const Check& check, NodeId pattern) {
  const Program& program = check.program;
  return program.languageOf(pattern) == ir::Language::JavaScript &&
         program.anyOwn(program.functionAt(pattern).body, [&](NodeId node) {
           const bool isField =
               program.is(node, Kind::Property) || program.is(node, Kind::Computed) ||
               (program.is(node, Kind::Assign) && program.is(Assign(program, node).target, Kind::Member));
           return isField && check.values.resolve(program.children(node).last()) == pattern;
         });
}

void judgeInjection(Check& check, NodeId site, NodeId source, bool isMatched) {
  // A pattern that is compiled and dropped is only being checked for its syntax.
  const bool isDropped = check.program.is(check.program[site].parent, Kind::Block) &&
                         !check.graph.apiAt(site)->matches &&
                         check.program.languageOf(site) == ir::Language::JavaScript;
  if (!check.mayServe(site) || isDropped) return;
  const Size text = check.sizes.of(source, Measure::Bytes);
  if (!text.isClients() || text.isEscaped) return;
  Report report{site,
                Severity::Error,
                "this pattern is built from the client's text, so a client can send one that backtracks exponentially",
                "escape the text, compare it as plain text, or use a linear-time engine such as RE2",
                kUnbounded,
                std::nullopt,
                check.sizes.chain(text)};
  check.explain(report, text, Measure::Bytes);
  if (!isMatched && isStoredInField(check, site))
    report.lower("it is only handed on, and is not seen to run in this process");
  check.report(std::move(report));
}

// The text that `text.match(other)` compiles, or kNone. Many things that are no text have such a method too.
NodeId convertedPattern(Check& check, const Call& call, const models::Pattern& model) {
  const NodeId source = check.values.expression(call, model.pattern);
  const NodeId value = check.values.resolve(source);
  if (source == kNone || check.program.is(value, Kind::Regex) || check.program.is(value, Kind::New) ||
      check.program.is(value, Kind::Object) || !check.matters(call.node))
    return kNone;
  const Size subject = check.sizes.of(call, model.subject, Measure::Bytes);
  return subject.shape == Shape::Text ||
                 (subject.isClients() && subject.shape == Shape::Unknown && subject.mixedAt == kNone)
             ? source
             : kNone;
}

}  // namespace

void catastrophicRegex(Check& check) {
  const Program& program = check.program;
  std::multimap<NodeId, Match> matches;
  std::vector<Pattern> patterns;
  std::vector<std::pair<NodeId, NodeId>> built;  // the call, and the text that it compiles
  for (const NodeId node : program.all(Kind::Regex)) {
    patterns.push_back(
        {node, std::string(program.textOf(node)), check.values.text(program.firstChild(node)).value_or("")});
  }
  for (const link::ApiUse& use : check.graph.uses()) {
    if (!program.isCall(use.node) || (!use.api->matches && !use.api->compiles)) continue;
    const Call call(program, use.node);
    for (const models::Operand& operand : use.api->matches ? use.api->matches->pattern : models::Operands()) {
      for (const ObjectId object : check.values.objects(call, operand))
        matches.emplace(check.values.heap[object].site, Match{use.node, use.api});
    }
    const models::Pattern& model = use.api->compiles ? *use.api->compiles : *use.api->matches;
    const NodeId source = use.api->compiles ? check.values.expression(call, model.pattern)
                          : model.converts  ? convertedPattern(check, call, model)
                                            : kNone;
    if (source == kNone) continue;
    Pattern& pattern = patterns.emplace_back(
        Pattern{use.node, "", check.values.text(check.values.expression(call, model.flags)).value_or("")});
    int parts = 0;
    pattern.text = textWithGaps(check, source, pattern.isComplete, parts);
    if (use.api->matches) matches.emplace(use.node, Match{use.node, use.api});
    if (!pattern.isComplete) built.emplace_back(use.node, source);
  }
  for (const auto& [site, source] : built) judgeInjection(check, site, source, matches.contains(site));
  for (const Pattern& pattern : patterns) {
    const auto [first, end] = matches.equal_range(pattern.node);
    if (first == end) judge(check, pattern, nullptr);
    for (auto match = first; match != end; ++match) judge(check, pattern, &match->second);
  }
}

}  // namespace stallcheck::rules
