// Figures as every format words them.
#pragma once

#include <string>
#include <string_view>

#include "harness/results.h"

namespace stallcheck::harness {

std::string grouped(double number);                        // "50,000"
std::string duration(double ms);                           // "4.4 ms", "2,273 ms"
std::string stall(const Run& run);                         // a duration, or "> 1,000 ms" when stopped
std::string amount(double size, std::string_view unit);    // "50,000 items", "50 MB", "n = 36"
std::string figure(double nanoseconds);                    // three significant digits: "1230", "0.849"
std::string percent(double share);                         // "97%"
std::string formula(const std::optional<Growth>& growth);  // "n^2.0", "1.6^n", "-"

}  // namespace stallcheck::harness
