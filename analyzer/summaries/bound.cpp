#include "summaries/bound.h"

#include <variant>

namespace stallcheck::summaries {

namespace {

uint64_t bitOf(FunctionId function) { return uint64_t{1} << (function % 64); }

}  // namespace

// A symbol, or a transfer over two operands. At most one of those is known, and it is the one that is null.
struct Bound::Open {
  std::variant<Symbol, Size> leaf;
  Shared left;
  Shared right;
  Transfer transfer;
  uint64_t functions = 0;  // a Bloom filter of those that its symbols belong to
  uint32_t weight = 1;
  mutable uint32_t rewrittenAt = 0;  // where the last substitution that met it keeps its result

  [[nodiscard]] Bound operand(const Shared& open) const {
    Bound bound = open ? Size() : std::get<Size>(leaf);
    bound.open_ = open;
    return bound;
  }
};

Bound::Bound(const Symbol& symbol)
    : open_(std::make_shared<Open>(Open{.leaf = symbol, .functions = bitOf(symbol.function)})) {}

Bound::Bound(const Bound& left, const Bound& right, Transfer transfer)
    : open_(std::make_shared<Open>(Open{left.open_ ? right.size_ : left.size_, left.open_, right.open_,
                                        std::move(transfer), left.functions() | right.functions(),
                                        std::min(left.weight() + right.weight() + 1, 1U << 30U)})) {}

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
  return replacement(open_, substitution, only == kNone ? UINT64_MAX : bitOf(only), rewritten).value_or(*this);
}

std::optional<Bound> Bound::replacement(const Shared& open, const Substitution& substitution, uint64_t wanted,
                                        Rewritten& rewritten) {
  if (!open || (open->functions & wanted) == 0) return std::nullopt;
  if (open->rewrittenAt < rewritten.size() && rewritten[open->rewrittenAt].first == open.get())
    return rewritten[open->rewrittenAt].second;
  std::optional<Bound> result;
  if (!open->transfer) {
    result = substitution(std::get<Symbol>(open->leaf));
  } else {
    std::optional<Bound> left = replacement(open->left, substitution, wanted, rewritten);
    std::optional<Bound> right = replacement(open->right, substitution, wanted, rewritten);
    if (left || right) {
      if (!left) left = open->operand(open->left);
      if (!right) right = open->operand(open->right);
      result = left->with<const Transfer&>(*right, open->transfer);
    }
  }
  if (open.use_count() > 1) {
    open->rewrittenAt = static_cast<uint32_t>(rewritten.size());
    rewritten.emplace_back(open.get(), result);
  }
  return result;
}

}  // namespace stallcheck::summaries
