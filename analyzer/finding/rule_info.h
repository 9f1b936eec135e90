#pragma once

#include <string_view>

namespace stallcheck {

struct RuleInfo {
  std::string_view id;
  std::string_view summary;  // one line
  std::string_view page;     // Markdown
};

}  // namespace stallcheck
