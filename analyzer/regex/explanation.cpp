#include "regex/explanation.h"

#include <algorithm>
#include <string>

#include "regex/flow.h"

namespace stallcheck::regex {
namespace {

Witness witnessOf(const Attack& attack) {
  Witness witness{.suffix = toUtf8(attack.suffix)};
  for (const Attack::Part& part : attack.parts) witness.pumps.push_back({toUtf8(part.prefix), toUtf8(part.pump)});
  return witness;
}

class Explainer {
 public:
  Explainer(const Proof& proof, const Pattern& pattern, std::string_view source)
      : proof_(proof), pattern_(pattern), source_(source), last_(pattern[proof.lastLoop]) {}

  void describe(Verdict& verdict) const {
    const Span first = proof_.firstLoop == kNoLoop ? last_.span : pattern_[proof_.firstLoop].span;
    verdict.faultBegin = std::min(first.begin, last_.span.begin);
    verdict.faultEnd = std::max(first.end, last_.span.end);
    if (proof_.growth.exponential) {
      describeFork(verdict);
    } else if (proof_.firstLoop == kNoLoop) {
      verdict.searchLoopOnly = proof_.growth.degree == 2;
      describeSearch(verdict);
    } else {
      describePair(verdict, first);
    }
  }

 private:
  [[nodiscard]] std::string quote(Span span) const { return '`' + excerpt(span) + '`'; }

  [[nodiscard]] std::string excerpt(Span span) const {
    constexpr std::size_t kLongest = 40;
    const Text text = fromUtf8(source_.substr(span.begin, span.end - span.begin), true);
    return toUtf8(TextView(text).substr(0, kLongest)) + (text.size() > kLongest ? "…" : "");
  }

  static bool encloses(Span outer, Span inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

  [[nodiscard]] bool opensBranch(Span span) const {
    std::string_view before = source_.substr(0, span.begin);
    while (before.ends_with('(') || before.ends_with("(?:")) before = before.substr(0, before.rfind('('));
    return before.empty() || before.ends_with('|');
  }

  // A repeat inside the faulty one that reads the pump.
  [[nodiscard]] const Node* innerRepeat() const {
    for (NodeId id = 0; id < proof_.lastLoop; ++id) {
      const Node& node = pattern_[id];
      if (node.kind != Kind::Repeat || node.max <= 1 || node.min == node.max || !encloses(last_.span, node.span))
        continue;
      const Node& body = pattern_[node.children[0]];
      const auto isRead = [&](char32_t c) { return pattern_.sets[body.index].contains(c); };
      if (body.kind != Kind::Set || std::ranges::any_of(proof_.attack.parts[0].pump, isRead)) return &node;
    }
    return nullptr;
  }

  void describeFork(Verdict& verdict) const {
    if (const Node* inner = innerRepeat()) {
      verdict.message = quote(last_.span) + " can divide the same text among its turns in exponentially many ways";
      verdict.advice = "drop one of the nested repeats, or require between turns a separator that " +
                       quote(inner->span) + " cannot match";
    } else {
      verdict.message = quote(last_.span) + " can match the same text in two ways on every turn";
      verdict.advice = "make the alternatives inside the repeat exclusive, so that each character can match only one";
    }
  }

  void describeSearch(Verdict& verdict) const {
    const std::string loop = quote(last_.span);
    const auto endsAfter = [&](const Node& node) {
      return (node.kind == Kind::TextEnd || node.kind == Kind::LineEnd) && node.span.begin == last_.span.end;
    };
    const Node& body = pattern_[last_.children[0]];
    const bool isRun = body.kind == Kind::Set && proof_.attack.pumpLength() == 1;
    const bool opensPattern = isRun && opensBranch(last_.span);
    const bool trimsEnd = std::ranges::any_of(pattern_.nodes, endsAfter);
    verdict.message = loop + " scans the same text again from every place where a match could start";
    if (!verdict.searchLoopOnly) {
      verdict.message += ", and shares it with a repeat before it";
      verdict.advice =
          "anchor the pattern with `^`, and keep each repeat from matching what must follow it, or bound it";
    } else if (opensPattern && last_.min == 0 && !trimsEnd) {
      verdict.advice = "drop the leading " + loop + " and trim around each match in code, or give it an upper bound";
    } else if (opensPattern) {
      verdict.advice = trimsEnd ? "trim the end with `trimEnd()` or a loop" : "anchor the pattern with `^`";
      verdict.advice += ", or put `(?<!" + excerpt(body.span) + ")` before " + loop + " so that each run is tried once";
    } else {
      verdict.advice = "anchor the pattern with `^`, keep " + loop +
                       " from matching the text that opens a match, or give it an upper bound";
    }
  }

  void describePair(Verdict& verdict, Span first) const {
    if (encloses(first, last_.span)) {
      verdict.message = quote(last_.span) + " scans ahead again on every turn of " + quote(first);
      verdict.advice = "make " + quote(last_.span) + " stop where the next turn could begin, or give it an upper bound";
    } else {
      verdict.message = quote(first) + " and the later " + quote(last_.span) +
                        " can match the same text, so every way to divide it between them is tried";
      verdict.advice = "keep the first repeat from matching what must follow it, or merge the two";
    }
  }

  const Proof& proof_;
  const Pattern& pattern_;
  std::string_view source_;
  const Node& last_;
};

}  // namespace

Verdict explain(const Proof& proof, const Pattern& pattern, std::string_view source) {
  Verdict verdict{.status = proof.growth.exponential ? Status::Exponential : Status::Polynomial,
                  .degree = proof.growth.degree,
                  .witness = witnessOf(proof.attack),
                  .scale = proof.growth.scale,
                  .base = proof.growth.base,
                  .fixedLength = static_cast<double>(proof.attack.fixedLength())};
  Explainer(proof, pattern, source).describe(verdict);
  return verdict;
}

}  // namespace stallcheck::regex
