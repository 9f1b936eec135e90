#include "js/parser.h"

#include "js/flatten.h"
#include "js/recovering_parse.h"
#include "js/valid_parse.h"

namespace stallcheck::js {

std::optional<Tree> parse(Dialect dialect, std::string_view text) {
  const Grammar& grammar = Grammar::of(dialect);
  std::optional<ParseTree> parsed = parseValid(grammar, text);
  if (!parsed) parsed = parseRecovering(grammar, text);
  if (!parsed) return std::nullopt;
  return flatten(grammar, *parsed);
}

}  // namespace stallcheck::js
