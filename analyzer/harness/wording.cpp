#include "harness/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace stallcheck::harness {

std::string grouped(double number) {
  std::string digits = fmt::format("{:.0f}", number);
  for (std::ptrdiff_t at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string duration(double ms) { return (ms < 99.95 ? fmt::format("{:.1f}", ms) : grouped(ms)) + " ms"; }

std::string stall(const Run& run) { return (run.stopped ? "> " : "") + duration(run.stallMs); }

std::string amount(double size, std::string_view unit) {
  if (unit == "n") return "n = " + grouped(size);
  if (unit == "bytes" && size >= 1e6 && size < 1e9) return fmt::format("{:.3g} MB", size / 1e6);
  if (size >= 1e9) return fmt::format("{:.3g} billion {}", size / 1e9, unit);
  if (size >= 1e6) return fmt::format("{:.3g} million {}", size / 1e6, unit);
  return fmt::format("{} {}", grouped(size), unit);
}

std::string figure(double nanoseconds) {
  if (nanoseconds < 0.001) return fmt::format("{:.2e}", nanoseconds);
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(nanoseconds)));
  const double step = std::pow(10, -decimals);
  return fmt::format("{:.{}f}", std::round(nanoseconds / step) * step, std::max(0, decimals));
}

std::string percent(double share) { return fmt::format("{:.0f}%", share * 100); }

std::string formula(const std::optional<Growth>& growth) {
  if (!growth) return "-";
  return growth->base ? fmt::format("{:.1f}^n", *growth->base) : fmt::format("n^{:.1f}", growth->exponent);
}

}  // namespace stallcheck::harness
