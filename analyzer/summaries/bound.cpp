#include "summaries/bound.h"

namespace stallcheck::summaries {

// A symbol when it has no transfer.
struct Bound::Open {
  Symbol symbol;
  Bound left;
  Bound right;
  Transfer transfer;
  uint32_t weight = 1;
};

Bound::Bound(const Symbol& symbol) : open_(std::make_shared<Open>(Open{symbol})) {}

Bound::Bound(const Bound& left, const Bound& right, Transfer transfer)
    : open_(std::make_shared<Open>(
          Open{{}, left, right, std::move(transfer), std::min(left.weight() + right.weight() + 1, 1U << 30U)})) {}

uint32_t Bound::weight() const { return open_ ? open_->weight : 0; }

Bound Bound::scaled(double factor) const {
  return factor == 1 ? *this : map([factor](Size& size) { size.scale(factor); });
}

Bound Bound::capped(const Bound& limit, NodeId at) const {
  return with(limit, [at](Size& size, const Size& most) { size.cap(most, at); });
}

Bound Bound::shaped(Shape shape) const {
  return map([shape](Size& size) { size.shape = shape; });
}

void Bound::join(const Bound& other) {
  const auto isBottom = [](const Bound& one) {
    return !one.open_ && one.size_.origin == Origin::Nothing && one.size_.shape == Shape::Unknown;
  };
  if (isBottom(other) || (open_ && open_ == other.open_)) return;
  *this = isBottom(*this) ? other : with(other, [](Size& size, const Size& more) { size.join(more); });
}

Bound Bound::substitute(const Substitution& substitution) const {
  Rewritten rewritten;
  return substitute(substitution, rewritten);
}

Bound Bound::substitute(const Substitution& substitution, Rewritten& rewritten) const {
  if (!open_) return *this;
  const bool isShared = open_.use_count() > 1;
  for (size_t index = 0; isShared && index < rewritten.size(); ++index) {
    if (rewritten[index].first == open_.get()) return rewritten[index].second;
  }
  Bound result = *this;
  if (!open_->transfer) {
    result = substitution(open_->symbol).value_or(*this);
  } else {
    const Bound left = open_->left.substitute(substitution, rewritten);
    const Bound right = open_->right.substitute(substitution, rewritten);
    if (left.open_ != open_->left.open_ || right.open_ != open_->right.open_)
      result = left.with<const Transfer&>(right, open_->transfer);
  }
  if (isShared) rewritten.emplace_back(open_.get(), result);
  return result;
}

}  // namespace stallcheck::summaries
