// Edits that help the parser through text that it has rejected. They are made on a copy that only the parser reads:
// names and strings still come from the file, so an edit has only to give the right shape, and to keep every offset.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "js/languages.h"
#include "js/syntax.h"

namespace stallcheck::js {

// Rewrites valid syntax that the grammars lack. `errors` are those of the failed parse.
std::string closeGrammarGaps(std::string_view text, Dialect dialect, const std::vector<ir::Span>& errors);

// The JavaScript grammar takes an `await` or a `let` at the end of a line for a name. Nothing when there is none.
std::optional<std::string> joinBrokenKeywords(std::string_view text);

// The TypeScript grammars take sql<Row>`…` for two comparisons. Nothing when the text's tree has no such place.
std::optional<std::string> blankTypesOfTags(std::string_view text, const Tree& tree);

// Blanks the annotations and type declarations that touch `errors`, or all of them when it is null.
std::string eraseTypes(std::string_view text, const std::vector<ir::Span>* errors);

// Blanks the markers of merge conflicts, with or without the second side. Returns the offset of the first marker.
std::optional<uint32_t> blankConflicts(std::string& text, bool keepBothSides);

struct Insertion {
  uint32_t offset;
  std::string text;
};

// What finishes half-typed code, in rising order: closing quotes, operands, and brackets where the indentation ends
// them.
std::vector<Insertion> missingEndings(std::string_view text);

}  // namespace stallcheck::js
