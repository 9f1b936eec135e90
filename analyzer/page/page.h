// `stallcheck costs --format html`: one page that holds its own script, style and data.
#pragma once

#include <string>
#include <string_view>

#include "report/report.h"

namespace stallcheck::page {

std::string renderCosts(const report::Report& report, std::string_view project);

}  // namespace stallcheck::page
