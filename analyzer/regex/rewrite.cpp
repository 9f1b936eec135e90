#include "regex/rewrite.h"

#include <algorithm>

#include "regex/alphabet.h"
#include "regex/matcher.h"
#include "regex/parser.h"
#include "regex/verdict.h"

namespace stallcheck::regex {
namespace {

constexpr std::size_t kMostTexts = 5'000;
constexpr std::size_t kLongestText = 9;
constexpr std::size_t kShortestProof = 4;
constexpr std::uint64_t kMostSteps = 1'000'000;

class Rewriter {
 public:
  Rewriter(std::string_view source, const Pattern& pattern, Observed observed)
      : source_(source), pattern_(pattern), observed_(observed) {}

  // Without the ambiguity inside it.
  std::string untangled() {
    for (const Node& node : pattern_.nodes) {
      if (node.kind == Kind::Repeat) unnest(node);
      if (node.kind == Kind::Sequence) joinRuns(node);
    }
    return applyEdits();
  }

  // A match that starts with a run also matches from the run's start, so only there need it be tried.
  std::string guarded() {
    const Node& root = pattern_[pattern_.root];
    for (const NodeId branch : root.kind == Kind::Choice ? root.children : std::vector{pattern_.root}) {
      const Node* first = &pattern_[branch];
      const Node& last =
          first->kind == Kind::Sequence && !first->children.empty() ? pattern_[first->children.back()] : *first;
      while ((first->kind == Kind::Sequence || first->kind == Kind::Capture) && !first->children.empty()) {
        first = &pattern_[first->children[0]];
      }
      if (!isRun(*first) || first->min > 1) continue;
      // A later search must not start inside a run, as it would after a match that ends with one of its characters.
      const bool repeats = pattern_.global || observed_.everyMatch;
      const bool endsApart = (last.kind == Kind::TextEnd && first->min == 1) ||
                             (last.kind == Kind::Set && root.kind != Kind::Choice && isApart(last, inner(*first)));
      if (repeats && !endsApart) continue;
      edits_.push_back({{first->span.begin, first->span.begin}, "(?<!" + text(inner(*first)) + ")"});
    }
    return applyEdits();
  }

 private:
  struct Edit {
    Span span;
    std::string text;
  };

  [[nodiscard]] std::string text(const Node& node) const {
    return std::string(source_.substr(node.span.begin, node.span.end - node.span.begin));
  }
  [[nodiscard]] const Node& inner(const Node& node) const { return pattern_[node.children[0]]; }

  // `X*` or `X+`, with one character for X that is written without a group.
  [[nodiscard]] bool repeatsSet(const Node& node) const {
    return node.kind == Kind::Repeat && !node.lazy && inner(node).kind == Kind::Set &&
           inner(node).span.begin == node.span.begin;
  }
  [[nodiscard]] bool isRun(const Node& node) const { return repeatsSet(node) && node.max == kUnbounded; }
  [[nodiscard]] bool isApart(const Node& one, const Node& other) const {
    return pattern_.sets[one.index].intersect(pattern_.sets[other.index]).empty();
  }

  // `(A+)+` is `A+`, and `(A+B?)+` is `A+(?:BA+)*B?`.
  void unnest(const Node& loop) {
    const bool captures = inner(loop).kind == Kind::Capture;
    const Node& body = captures ? inner(inner(loop)) : inner(loop);
    if (loop.lazy || loop.min > 1 || loop.max != kUnbounded || (captures && observed_.groups)) return;
    if (isRun(body) && body.min <= 1) {
      edits_.push_back({loop.span, text(inner(body)) + (loop.min == 1 && body.min == 1 ? "+" : "*")});
    }
    if (body.kind != Kind::Sequence || body.children.size() != 2) return;
    const Node& word = inner(body);
    const Node& gap = pattern_[body.children[1]];
    if (!isRun(word) || word.min != 1 || !repeatsSet(gap) || gap.min != 0 || (gap.max != 1 && !isRun(gap))) return;
    const std::string code =
        text(word) + "(?:" + text(inner(gap)) + (gap.max == 1 ? "" : "+") + text(word) + ")*" + text(gap);
    edits_.push_back({loop.span, loop.min == 1 ? code : "(?:" + code + ")?"});
  }

  // `A+B?A*` is `A+(?:BA*)?`, and `A*B?A+` is `(?:A*B)?A+`.
  void joinRuns(const Node& sequence) {
    for (std::size_t at = 0; at + 2 < sequence.children.size(); ++at) {
      const Node& left = pattern_[sequence.children[at]];
      const Node& middle = pattern_[sequence.children[at + 1]];
      const Node& right = pattern_[sequence.children[at + 2]];
      if (!isRun(left) || !isRun(right) || inner(left).index != inner(right).index || !repeatsSet(middle) ||
          middle.min != 0 || middle.max != 1 || left.span.end != middle.span.begin ||
          middle.span.end != right.span.begin) {
        continue;
      }
      const Span span{left.span.begin, right.span.end};
      if (right.min == 0) {
        edits_.push_back({span, text(left) + "(?:" + text(inner(middle)) + text(right) + ")?"});
      } else if (left.min == 0) {
        edits_.push_back({span, "(?:" + text(left) + text(inner(middle)) + ")?" + text(right)});
      }
    }
  }

  std::string applyEdits() {
    std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return edit.span.begin; });
    std::string result;
    std::uint32_t copied = 0;
    for (const Edit& edit : edits_) {
      if (edit.span.begin < copied) continue;
      result.append(source_.substr(copied, edit.span.begin - copied)).append(edit.text);
      copied = edit.span.end;
    }
    return result.append(source_.substr(copied));
  }

  std::string_view source_;
  const Pattern& pattern_;
  Observed observed_;
  std::vector<Edit> edits_;
};

// On every short text of the characters that the pattern tells apart. The rewrites add no new set of characters.
bool matchAlike(const Pattern& before, const Pattern& after, bool repeats) {
  Budget budget;
  const Alphabet alphabet(before, budget);
  std::vector<std::pair<Matcher, Matcher>> pairs;
  pairs.reserve(2);
  pairs.emplace_back(Matcher(before, {}), Matcher(after, {}));
  if (repeats) pairs.emplace_back(Matcher(before, {.repeated = true}), Matcher(after, {.repeated = true}));

  std::vector<AtomText> texts{{}};
  for (std::size_t next = 0; next < texts.size(); ++next) {
    const Text text = alphabet.spell(texts[next]);
    for (auto& [one, other] : pairs) {
      const Outcome was = one.run(text, kMostSteps);
      const Outcome is = other.run(text, kMostSteps);
      if (was.stopped || was.matched != is.matched || was.begin != is.begin || was.end != is.end) return false;
    }
    if (texts[next].size() == kLongestText || texts.size() > kMostTexts) continue;
    for (Atom atom = 0; atom < alphabet.size(); ++atom) {
      AtomText longer = texts[next];
      longer.push_back(atom);
      texts.push_back(std::move(longer));
    }
  }
  return !alphabet.isCoarse() && texts.back().size() >= kShortestProof;
}

}  // namespace

std::optional<std::string> rewrite(std::string_view pattern, std::string_view flags, Observed observed) {
  try {
    const Pattern before = parse(pattern, flags);
    const auto refers = [](const Node& node) { return node.kind == Kind::Reference; };
    if (before.sticky || std::ranges::any_of(before.nodes, refers)) return std::nullopt;
    const std::string untangled = Rewriter(pattern, before, observed).untangled();
    const Pattern middle = parse(untangled, flags);
    for (const std::string& candidate : {untangled, Rewriter(untangled, middle, observed).guarded()}) {
      if (candidate == pattern) continue;
      if (judge(candidate, flags, observed.everyMatch ? Use::Every : Use::Search).status != Status::Linear) continue;
      if (matchAlike(before, parse(candidate, flags), before.global || observed.everyMatch)) return candidate;
    }
    return std::nullopt;
  } catch (const InvalidPattern&) {
    return std::nullopt;
  } catch (const PatternTooComplex&) {
    return std::nullopt;
  }
}

}  // namespace stallcheck::regex
