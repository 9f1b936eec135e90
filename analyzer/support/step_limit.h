// A limit on work that grows with the code, and not with the machine's load.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stallcheck {

struct StepLimit {
  int64_t base;
  double perNode;

  [[nodiscard]] constexpr int64_t of(size_t nodes) const {
    return base + static_cast<int64_t>(perNode * static_cast<double>(nodes));
  }
};

}  // namespace stallcheck
