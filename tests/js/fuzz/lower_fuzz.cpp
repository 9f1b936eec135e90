// Any bytes, in any dialect, give a module that keeps the contract.
#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "contract.h"
#include "js/lower.h"

// libFuzzer's inputs are too short to need a large stack.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const char* path = size % 3 == 0 ? "a.js" : size % 3 == 1 ? "a.ts" : "a.tsx";
  const std::string breach = stallcheck::js::breachOfContract(stallcheck::js::lower(path, text), size);
  if (!breach.empty()) {
    fmt::print(stderr, "{}: {}\n", path, breach);
    std::abort();
  }
  return 0;
}
