#pragma once

#include <span>

#include "models/costs.h"

namespace stallcheck::harness {

struct Timing {
  double size = 0;
  double ns = 0;
};

// The price that is exact at the timing nearest the default budget. Both lists rise in size, and `worst` may be empty.
// The first of `ordinary` is so small that it shows the fixed cost; when it is the only one, the size plays no part.
models::Price fitPrice(std::span<const Timing> ordinary, std::span<const Timing> worst);

}  // namespace stallcheck::harness
