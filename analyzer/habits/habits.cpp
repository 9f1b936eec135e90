#include "habits/habits.h"

#include <toml++/toml.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <unordered_map>

#include "support/embedded.h"
#include "support/wildcard.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedHabits();
}  // namespace stallcheck

namespace stallcheck::habits {

namespace {

uint8_t firstByteOf(std::string_view text) { return text.empty() ? 0 : text.front(); }
uint64_t bitOfLength(std::string_view text) { return uint64_t{1} << (text.size() % 64); }

bool isUpper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool isOfWord(char letter) {
  return isUpper(letter) || (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
}

// Removes the first word of `name`, and appends it to `out` in lower case. False when there is none.
bool takeWord(std::string_view& name, std::string& out) {
  size_t at = std::ranges::find_if(name, isOfWord) - name.begin();
  const size_t begin = at;
  for (; at < name.size() && isOfWord(name[at]) && (at == begin || !isUpper(name[at]) || isUpper(name[at - 1])); ++at)
    out += isUpper(name[at]) ? static_cast<char>(name[at] - 'A' + 'a') : name[at];
  name.remove_prefix(at);
  return at > begin;
}

}  // namespace

void Words::add(const std::string& pattern) {
  all_.push_back(pattern);
  const size_t wildcard = pattern.find_first_of("*[");
  if (wildcard == std::string::npos) {
    exact_.insert(pattern);
    lengths_[firstByteOf(pattern)] |= bitOfLength(pattern);
    return;
  }
  patterns_.push_back({pattern, pattern.substr(0, wildcard), pattern.substr(pattern.find_last_of("*]") + 1)});
}

bool Words::contains(std::string_view text) const {
  if ((lengths_[firstByteOf(text)] & bitOfLength(text)) != 0 && exact_.contains(text)) return true;
  for (const auto& [pattern, start, end] : patterns_) {
    if (!text.empty() &&
        ((!start.empty() && start.front() != text.front()) || (!end.empty() && end.back() != text.back())))
      continue;
    if (text.ends_with(end) && text.starts_with(start) && matchesWildcard(pattern, text)) return true;
  }
  return false;
}

bool Words::containsWordOf(std::string_view name) const {
  for (std::string word; takeWord(name, word); word.clear()) {
    if (contains(word)) return true;
  }
  return false;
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

using Lists = std::unordered_map<std::string, Words, TextHash, std::equal_to<>>;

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
  while (takeWord(name, joined) && std::ranges::any_of(name, isOfWord)) joined += separator;
  return joined;
}

std::vector<std::string> wordsOf(std::string_view name) {
  std::vector<std::string> words;
  for (std::string word; takeWord(name, word); word.clear()) words.push_back(word);
  return words;
}

}  // namespace stallcheck::habits
