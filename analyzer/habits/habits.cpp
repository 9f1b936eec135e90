#include "habits/habits.h"

#include <fnmatch.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>
#include <stdexcept>

#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedHabits();
}  // namespace stallcheck

namespace stallcheck::habits {

void Words::add(const std::string& pattern) {
  all_.push_back(pattern);
  const size_t wildcard = pattern.find_first_of("*[");
  if (wildcard == std::string::npos) return void(exact_.insert(pattern));
  patterns_.push_back({pattern, pattern.substr(0, wildcard), pattern.substr(pattern.find_last_of("*]") + 1)});
}

bool Words::contains(std::string_view text) const {
  return exact_.contains(text) || std::ranges::any_of(patterns_, [&](const Pattern& pattern) {
           return text.ends_with(pattern.end) && text.starts_with(pattern.start) && matches(pattern.text, text);
         });
}

bool Words::containsWordOf(std::string_view name) const {
  return std::ranges::any_of(wordsOf(name), [&](const std::string& word) { return contains(word); });
}

bool Words::containsDashed(std::string_view name) const {
  constexpr size_t kLongestName = 200;
  return !name.empty() && contains(joinWords(name.substr(0, kLongestName), "-"));
}

bool Words::containsFolderOf(std::string_view path) const {
  for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/')) {
    if (contains(path.substr(0, slash))) return true;
    path.remove_prefix(slash + 1);
  }
  return false;
}

bool matches(const std::string& pattern, std::string_view text) {
  // fnmatch() is slow to say no, so the pattern's first constant piece is looked for first.
  const std::string_view rest = std::string_view(pattern).substr(pattern.starts_with('*') ? 1 : 0);
  return text.find(rest.substr(0, rest.find_first_of("*["))) != std::string_view::npos &&
         fnmatch(pattern.c_str(), std::string(text).c_str(), 0) == 0;
}

using Lists = std::map<std::string, Words, std::less<>>;

static void addLists(const toml::table& table, const std::string& prefix, Lists& lists) {
  for (const auto& [name, value] : table) {
    const std::string key = prefix + std::string(name.str());
    if (value.is_table()) {
      addLists(*value.as_table(), key + '.', lists);
      continue;
    }
    Words& words = lists[key];
    for (const toml::node& pattern : *value.as_array()) words.add(pattern.as_string()->get());
  }
}

const Words& list(std::string_view key) {
  static const Lists kLists = [] {
    Lists lists;
    for (const EmbeddedFile& file : shippedHabits()) addLists(toml::parse(file.text), "", lists);
    return lists;
  }();
  const auto found = kLists.find(key);
  if (found == kLists.end()) throw std::out_of_range("no list of habits is called " + std::string(key));
  return found->second;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

std::string joinWords(std::string_view name, std::string_view separator) {
  std::string joined;
  for (const std::string& word : wordsOf(name)) joined.append(joined.empty() ? "" : separator).append(word);
  return joined;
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
