#include "fix/draft.h"

#include <algorithm>

namespace stallcheck::fix {

void Draft::doubt(std::string text) {
  if (!text.empty() && std::ranges::count(doubts, text) == 0) doubts.push_back(std::move(text));
}

bool collide(const std::vector<Edit>& some, const std::vector<Edit>& others) {
  return std::ranges::any_of(some, [&](const Edit& one) {
    return std::ranges::any_of(others, [&](const Edit& other) {
      return one.span.begin <= other.span.end && other.span.begin <= one.span.end;
    });
  });
}

std::vector<Edit> joined(std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return std::pair(edit.span.begin, edit.span.end); });
  std::vector<Edit> result;
  for (Edit& edit : edits) {
    if (!result.empty() && result.back().span.end >= edit.span.begin) {
      result.back().span.end = std::max(result.back().span.end, edit.span.end);
      result.back().text += edit.text;
    } else {
      result.push_back(std::move(edit));
    }
  }
  return result;
}

std::string applied(std::string_view text, std::vector<Edit> edits, uint32_t offset) {
  std::string result;
  uint32_t copied = 0;
  for (const Edit& edit : joined(std::move(edits))) {
    result.append(text.substr(copied, edit.span.begin - offset - copied)).append(edit.text);
    copied = edit.span.end - offset;
  }
  return result.append(text.substr(copied));
}

bool isAmong(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

bool isCxx(std::string_view name) {
  return !isAmong(name.substr(name.rfind('.') + 1), "js cjs mjs jsx ts cts mts tsx");
}

}  // namespace stallcheck::fix
