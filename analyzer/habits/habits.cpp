#include "habits/habits.h"

#include <fnmatch.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedHabits();
}  // namespace stallcheck

namespace stallcheck::habits {

void Words::add(const std::string& pattern) {
  pattern.find('*') == std::string::npos ? void(exact_.insert(pattern)) : patterns_.push_back(pattern);
}

bool Words::contains(std::string_view text) const {
  if (exact_.contains(text)) return true;
  const std::string terminated(patterns_.empty() ? "" : text);
  return std::ranges::any_of(
      patterns_, [&](const std::string& pattern) { return fnmatch(pattern.c_str(), terminated.c_str(), 0) == 0; });
}

bool Words::containsWordOf(std::string_view name) const {
  return std::ranges::any_of(wordsOf(name), [&](const std::string& word) { return contains(word); });
}

bool Words::containsFolderOf(std::string_view path) const {
  for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/')) {
    if (contains(path.substr(0, slash))) return true;
    path.remove_prefix(slash + 1);
  }
  return false;
}

const Words& list(std::string_view key) {
  static const std::map<std::string, Words> kLists = [] {
    std::map<std::string, Words> lists;
    const toml::table document = toml::parse(shippedHabits()[0].text);
    for (const auto& [name, patterns] : document) {
      Words& words = lists[std::string(name.str())];
      for (const toml::node& pattern : *patterns.as_array()) words.add(pattern.as_string()->get());
    }
    return lists;
  }();
  return kLists.at(std::string(key));
}

std::vector<std::string> wordsOf(std::string_view name) {
  std::vector<std::string> words;
  unsigned char last = ' ';
  for (const unsigned char letter : name) {
    if (std::isalnum(letter) != 0) {
      if (std::isalnum(last) == 0 || (std::isupper(letter) != 0 && std::isupper(last) == 0)) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    last = letter;
  }
  return words;
}

}  // namespace stallcheck::habits
