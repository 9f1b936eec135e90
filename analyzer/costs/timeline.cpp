#include "costs/timeline.h"

#include <algorithm>

namespace stallcheck::costs {
namespace {

constexpr size_t kMaxTerms = 12;

Polynomial sum(Polynomial one, const Polynomial& other) { return one += other; }

}  // namespace

Polynomial::Polynomial(Term term) : terms_{std::make_shared<const Term>(std::move(term))} {}

double Polynomial::ms() const {
  double total = 0;
  for (const auto& term : terms_) total += term->ms;
  return total;
}

Polynomial& Polynomial::operator+=(const Polynomial& other) {
  if (other.terms_.empty()) return *this;
  terms_.insert(terms_.end(), other.terms_.begin(), other.terms_.end());
  std::ranges::stable_sort(terms_, std::greater(), &Term::ms);
  terms_.resize(std::min(terms_.size(), kMaxTerms));
  return *this;
}

void Polynomial::raiseTo(const Polynomial& other) {
  if (other.ms() > ms()) *this = other;
}

void Timeline::append(const Timeline& next) {
  longest.raiseTo(next.longest);
  if (next.passes && !next.yields && next.through.terms().empty()) return;
  if (yields && next.yields) longest.raiseTo(sum(tail, next.head));
  if (passes && next.yields) head.raiseTo(sum(through, next.head));
  tail = yields && next.passes ? sum(tail, next.through) : Polynomial();
  tail.raiseTo(next.tail);
  passes &= next.passes;
  yields |= next.yields;
  through = passes ? sum(through, next.through) : Polynomial();
}

void Timeline::branch(const Timeline& other) {
  passes |= other.passes;
  yields |= other.yields;
  through.raiseTo(other.through);
  head.raiseTo(other.head);
  tail.raiseTo(other.tail);
  longest.raiseTo(other.longest);
}

Timeline Timeline::detached() const {
  Timeline task{.through = through, .longest = longest};
  task.through.raiseTo(head);
  task.longest.raiseTo(tail);
  return task;
}

Polynomial Timeline::stall() const {
  Polynomial worst = through;
  for (const Polynomial* other : {&head, &tail, &longest}) worst.raiseTo(*other);
  return worst;
}

}  // namespace stallcheck::costs
