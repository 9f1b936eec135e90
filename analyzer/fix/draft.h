// A fix while it is being made: edits by byte offset, and what is not certain about them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace stallcheck::fix {

using ir::Span;

struct Edit {
  Span span;
  std::string text;
  bool operator==(const Edit&) const = default;
};

struct Draft {
  std::string message;
  std::vector<std::string> doubts;  // what may differ afterwards; a fix with none is safe
  std::vector<Edit> edits;          // those at one offset apply in this order

  // Drafts with one group, such as the users of one index, become one fix. An edit that they share is made once.
  std::string group;
  // Made as well when the group has that many drafts, as when the last user of an import goes.
  struct Finale {
    size_t drafts = 0;
    std::vector<Edit> edits;
    std::vector<Edit> replaces;  // and these are not
  } finale;

  void replace(Span span, std::string text) { edits.push_back({span, std::move(text)}); }
  void insert(uint32_t offset, std::string text) { replace({offset, offset}, std::move(text)); }
  void doubt(std::string text);
};

using Proposal = std::optional<Draft>;

// Whether an edit of one overlaps or touches an edit of the other.
bool collide(const std::vector<Edit>& some, const std::vector<Edit>& others);

// In order, and with those that touch made one.
std::vector<Edit> joined(std::vector<Edit> edits);

// `text` starts at `offset` of the file.
std::string applied(std::string_view text, std::vector<Edit> edits, uint32_t offset = 0);

// Whether `word` is one of `words`, which stand between spaces.
bool isAmong(std::string_view word, std::string_view words);

bool isCxx(std::string_view name);

}  // namespace stallcheck::fix
