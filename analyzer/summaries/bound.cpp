#include "summaries/bound.h"

namespace stallcheck::summaries {

namespace {

uint64_t bitOf(FunctionId function) { return uint64_t{1} << (function % 64); }

}  // namespace

// A symbol when it has no transfer.
struct Bound::Open {
  Symbol symbol;
  Bound left;
  Bound right;
  Transfer transfer;
  uint32_t weight = 1;
  uint64_t functions = 0;  // a Bloom filter of those that its symbols belong to
};

Bound::Bound(const Symbol& symbol)
    : open_(std::make_shared<Open>(Open{.symbol = symbol, .functions = bitOf(symbol.function)})) {}

Bound::Bound(const Bound& left, const Bound& right, Transfer transfer)
    : open_(std::make_shared<Open>(Open{{},
                                        left,
                                        right,
                                        std::move(transfer),
                                        std::min(left.weight() + right.weight() + 1, 1U << 30U),
                                        left.functions() | right.functions()})) {}

uint64_t Bound::functions() const { return open_ ? open_->functions : 0; }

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

Bound Bound::keys() const {
  return map([](Size& size) { size.countKeys(); });
}

void Bound::join(const Bound& other) {
  const auto isBottom = [](const Bound& one) {
    return !one.open_ && one.size_.origin == Origin::Nothing && one.size_.shape == Shape::Unknown;
  };
  if (isBottom(other) || (open_ && open_ == other.open_)) return;
  *this = isBottom(*this) ? other : with(other, [](Size& size, const Size& more) { size.join(more); });
}

Bound Bound::substitute(const Substitution& substitution, FunctionId only) const {
  Rewritten rewritten;
  return substitute(substitution, only == kNone ? UINT64_MAX : bitOf(only), rewritten);
}

Bound Bound::substitute(const Substitution& substitution, uint64_t wanted, Rewritten& rewritten) const {
  if ((functions() & wanted) == 0) return *this;
  const bool isShared = open_.use_count() > 1;
  for (size_t index = 0; isShared && index < rewritten.size(); ++index) {
    if (rewritten[index].first == open_.get()) return rewritten[index].second;
  }
  Bound result = *this;
  if (!open_->transfer) {
    result = substitution(open_->symbol).value_or(*this);
  } else {
    const Bound left = open_->left.substitute(substitution, wanted, rewritten);
    const Bound right = open_->right.substitute(substitution, wanted, rewritten);
    if (left.open_ != open_->left.open_ || right.open_ != open_->right.open_)
      result = left.with<const Transfer&>(right, open_->transfer);
  }
  if (isShared) rewritten.emplace_back(open_.get(), result);
  return result;
}

}  // namespace stallcheck::summaries
