// A size in terms of a function's inputs. It is a plain Size as soon as it depends on none. It belongs to one thread.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "analysis/size.h"

namespace stallcheck::summaries {

using namespace analysis;  // this stage is written in its terms

// What is asked of a value: a measure of the part that `steps` lead to.
struct Query {
  Measure measure = Measure::Items;
  Steps steps;
  bool awaited = false;
  bool listTyped = false;
  uint32_t table = kNone;  // that a Selection is from

  [[nodiscard]] Query then(Steps other) const { return {measure, other, awaited, listTyped, table}; }
  [[nodiscard]] uint64_t hash() const {
    return (steps.hash() + table * 0xD6E8FEB86659FD93ULL) * 16 + static_cast<uint64_t>(measure) * 4 +
           (awaited ? 2 : 0) + (listTyped ? 1 : 0);
  }
};

// A query about one input of a function.
struct Symbol {
  FunctionId function = kNone;
  NodeId parameter = kNone;  // kNone for `this`
  Query query;
};

class Bound {
 public:
  using Transfer = std::function<void(Size& result, const Size& other)>;
  // It clears `isFinal` for a size that may yet change.
  using Inputs = std::function<Size(const Symbol&, bool& isFinal)>;
  using Substitution = std::function<Bound(const Symbol&)>;

  Bound(const Size& size = {}) : size_(size) {}
  explicit Bound(const Symbol& symbol);

  [[nodiscard]] bool isKnown() const { return !open_; }
  // Only of a known bound.
  [[nodiscard]] const Size& size() const { return size_; }
  // The number of operations in it, were it written out as a tree.
  [[nodiscard]] uint32_t weight() const;

  // The bound that `transfer` makes of this one and another. It runs once both are known, so it must own what it uses.
  template <typename Change>
  [[nodiscard]] Bound with(const Bound& other, Change transfer) const {
    if (open_ || other.open_) return {*this, other, std::move(transfer)};
    Size result = size_;
    transfer(result, other.size_);
    return result;
  }
  template <typename Change>
  [[nodiscard]] Bound map(Change change) const {
    return with(Size::nothing(), [change = std::move(change)](Size& result, const Size&) { change(result); });
  }
  [[nodiscard]] Bound scaled(double factor) const;
  [[nodiscard]] Bound capped(const Bound& limit, NodeId at) const;
  [[nodiscard]] Bound shaped(Shape shape) const;
  [[nodiscard]] Bound keys() const;
  void join(const Bound& other);

  // Replaces the function's symbols, all at once.
  [[nodiscard]] Bound substitute(FunctionId function, const Substitution& substitution) const;
  // Its size when its symbols have these sizes. Final results are kept, so all calls must give the same inputs.
  [[nodiscard]] Size sizeFor(const Inputs& inputs) const;

 private:
  struct Part;
  class Rewriter;
  class Evaluator;
  using Shared = std::shared_ptr<const Part>;

  Bound(const Bound& left, const Bound& right, Transfer transfer);
  [[nodiscard]] Shared asPart() const;

  Size size_;
  Shared open_;
};

}  // namespace stallcheck::summaries
