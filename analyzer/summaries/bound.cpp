#include "summaries/bound.h"

namespace stallcheck::summaries {

static uint64_t bitOf(FunctionId function) { return uint64_t{1} << (function % 64); }

// One node of a bound's expression. A null one is `Size::nothing()`.
struct Bound::Part {
  struct Known;
  struct Input;
  struct Operation;

  uint64_t functions = 0;          // a Bloom filter of those that its symbols belong to
  uint32_t weight = 0;             // 0 for a Known, 1 for an Input, and more for an Operation
  mutable uint32_t visitedAt = 0;  // where the last walk that met it keeps its result

  template <typename Kind>
  [[nodiscard]] const Kind& as() const {
    return static_cast<const Kind&>(*this);
  }
  static Shared operation(Shared left, Shared right, Transfer transfer);
  static Bound toBound(const Shared& part);
};

struct Bound::Part::Known : Part {
  Size size;
};

struct Bound::Part::Input : Part {
  Symbol symbol;
};

struct Bound::Part::Operation : Part {
  Shared left;
  Shared right;
  Transfer transfer;
  mutable std::unique_ptr<const Size> final;  // what sizeFor() gives
};

Bound::Shared Bound::Part::operation(Shared left, Shared right, Transfer transfer) {
  Part sum{.weight = 1};
  for (const Part* operand : {left.get(), right.get()}) {
    if (operand != nullptr)
      sum = {sum.functions | operand->functions, std::min(sum.weight + operand->weight, 1U << 30U)};
  }
  return std::make_shared<Operation>(Operation{sum, std::move(left), std::move(right), std::move(transfer)});
}

Bound Bound::Part::toBound(const Shared& part) {
  if (!part) return Size::nothing();
  if (part->weight == 0) return part->as<Known>().size;
  Bound bound;
  bound.open_ = part;
  return bound;
}

Bound::Bound(const Symbol& symbol)
    : open_(std::make_shared<Part::Input>(Part::Input{{bitOf(symbol.function), 1}, symbol})) {}

Bound::Bound(const Bound& left, const Bound& right, Transfer transfer)
    : open_(Part::operation(left.asPart(), right.asPart(), std::move(transfer))) {}

Bound::Shared Bound::asPart() const {
  if (open_ || size_ == Size::nothing()) return open_;
  return std::make_shared<Part::Known>(Part::Known{{}, size_});
}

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

class Bound::Rewriter {
 public:
  Rewriter(FunctionId function, const Substitution& substitution) : function_(function), substitution_(substitution) {}

  // Nothing when no symbol in it is replaced.
  std::optional<Bound> rewrite(const Shared& part) {
    if (!part || (part->functions & bitOf(function_)) == 0) return std::nullopt;
    if (part->weight == 1 && part->as<Part::Input>().symbol.function != function_) return std::nullopt;
    if (part->visitedAt < shared_.size() && shared_[part->visitedAt].first == part.get())
      return shared_[part->visitedAt].second;
    std::optional<Bound> result =
        part->weight == 1 ? substitution_(part->as<Part::Input>().symbol) : redo(part->as<Part::Operation>());
    if (part.use_count() > 1) {
      part->visitedAt = static_cast<uint32_t>(shared_.size());
      shared_.emplace_back(part.get(), result);
    }
    return result;
  }

 private:
  std::optional<Bound> redo(const Part::Operation& operation) {
    std::optional<Bound> left = rewrite(operation.left);
    const std::optional<Bound> right = rewrite(operation.right);
    if (!left && !right) return left;
    const auto isKnown = [](const std::optional<Bound>& now, const Shared& before) {
      return now ? now->isKnown() : !before || before->weight == 0;
    };
    if (!isKnown(left, operation.left) || !isKnown(right, operation.right))
      return Part::toBound(Part::operation(left ? left->asPart() : operation.left,
                                           right ? right->asPart() : operation.right, operation.transfer));
    if (!left) left = Part::toBound(operation.left);
    operation.transfer(left->size_, right ? right->size_ : Part::toBound(operation.right).size_);
    return left;
  }

  FunctionId function_;
  const Substitution& substitution_;
  std::vector<std::pair<const Part*, std::optional<Bound>>> shared_;
};

Bound Bound::substitute(FunctionId function, const Substitution& substitution) const {
  return Rewriter(function, substitution).rewrite(open_).value_or(*this);
}

class Bound::Evaluator {
 public:
  explicit Evaluator(const Inputs& inputs) : inputs_(inputs) {}

  Size evaluate(const Shared& part, bool& isFinal) {
    if (!part) return Size::nothing();
    if (part->weight == 0) return part->as<Part::Known>().size;
    if (part->weight == 1) return inputs_(part->as<Part::Input>().symbol, isFinal);
    const auto& operation = part->as<Part::Operation>();
    if (operation.final) return *operation.final;
    if (part->visitedAt < provisional_.size() && provisional_[part->visitedAt].first == part.get()) {
      isFinal = false;
      return provisional_[part->visitedAt].second;
    }
    bool areFinal = true;
    Size size = evaluate(operation.left, areFinal);
    operation.transfer(size, evaluate(operation.right, areFinal));
    isFinal &= areFinal;
    if (part.use_count() == 1) return size;
    if (areFinal) {
      operation.final = std::make_unique<Size>(size);
    } else {
      part->visitedAt = static_cast<uint32_t>(provisional_.size());
      provisional_.emplace_back(part.get(), size);
    }
    return size;
  }

 private:
  const Inputs& inputs_;
  std::vector<std::pair<const Part*, Size>> provisional_;
};

Size Bound::sizeFor(const Inputs& inputs) const {
  bool isFinal = true;
  return open_ ? Evaluator(inputs).evaluate(open_, isFinal) : size_;
}

}  // namespace stallcheck::summaries
