#pragma once

#include <stdexcept>

namespace stallcheck {

// Wrong usage or bad configuration. The message is shown as it is, and the run ends with status 2.
struct UserError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace stallcheck
