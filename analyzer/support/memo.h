#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace stallcheck {

// Keeps slow, pure results between runs. Called from several threads. Both are empty when nothing is kept.
struct Memo {
  std::function<std::optional<std::string>(std::string_view key)> load;
  std::function<void(std::string_view key, std::string_view value)> store;
};

}  // namespace stallcheck
