#include "js/parser.h"

#include "js/flatten.h"
#include "js/recovering_parse.h"
#include "js/valid_parse.h"

namespace stallcheck::js {

static std::optional<Tree> flattened(const Grammar& grammar, const std::optional<ParseTree>& parsed) {
  return parsed ? std::optional(flatten(grammar, *parsed)) : std::nullopt;
}

std::optional<Tree> parseIfValid(Dialect dialect, std::string_view text) {
  return flattened(Grammar::of(dialect), parseValid(Grammar::of(dialect), text));
}

std::optional<Tree> parse(Dialect dialect, std::string_view text) {
  std::optional<Tree> tree = parseIfValid(dialect, text);
  if (!tree) tree = flattened(Grammar::of(dialect), parseRecovering(Grammar::of(dialect), text));
  return tree;
}

}  // namespace stallcheck::js
