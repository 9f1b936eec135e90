// How many steps the questions about sizes may take.
#pragma once

#include <optional>

#include "support/step_limit.h"

namespace stallcheck::summaries {

class Allowance {
 public:
  // Code on which linking met its limit is generic, and more steps would mostly find mixed sizes.
  Allowance(size_t nodes, bool isFullyLinked)
      : called_(isFullyLinked ? kCalledSteps.of(nodes) : kCalledStepsOfGenericCode),
        uncalled_(kUncalledSteps.of(nodes)),
        strainedAt_(called_ - (isFullyLinked ? kStepsBeforeStrain.of(nodes) : kCalledStepsOfGenericCode * 2 / 3)) {}

  // `isCalled` is whether anything is known to run the code in question. Without it, that is the last one's code.
  void startQuestion(std::optional<bool> isCalled) {
    isCalled_ = isCalled.value_or(isCalled_);
    isShortened_ = isCalled_ && called_ < strainedAt_;
    question_ = isShortened_ ? kStepsPerStrainedQuestion : kStepsPerQuestion;
  }

  bool takeStep() {
    if (--question_ >= 0 && --(isCalled_ ? called_ : uncalled_) >= 0) return true;
    isExhausted_ |= isShortened_;
    return false;
  }

  // Whether a question about called code was cut short because of the steps that others took.
  [[nodiscard]] bool isExhausted() const { return isExhausted_; }

 private:
  static constexpr int kStepsPerQuestion = 100'000;
  // Past this, generic code is taking all the time. Questions are then kept short, so that plain ones get answers.
  static constexpr StepLimit kStepsBeforeStrain{2'500'000, 0.1};
  static constexpr int kStepsPerStrainedQuestion = 200;
  static constexpr StepLimit kCalledSteps{3'000'000, 0.5};
  static constexpr int64_t kCalledStepsOfGenericCode = 1'500'000;
  // Code that nothing is known to run gives notes at most. A library is all such code.
  static constexpr StepLimit kUncalledSteps{500'000, 0.05};

  int64_t called_;
  int64_t uncalled_;
  int64_t strainedAt_;
  int question_ = 0;
  bool isCalled_ = true;
  bool isShortened_ = false;
  bool isExhausted_ = false;
};

}  // namespace stallcheck::summaries
