#include "js/languages.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" const TSLanguage* tree_sitter_javascript();
extern "C" const TSLanguage* tree_sitter_typescript();
extern "C" const TSLanguage* tree_sitter_tsx();
// NOLINTEND(readability-identifier-naming)

namespace stallcheck::js {

Dialect dialectOf(std::string_view path) {
  if (path.ends_with(".tsx")) return Dialect::Tsx;
  const bool isTypeScript = path.ends_with(".ts") || path.ends_with(".cts") || path.ends_with(".mts");
  return isTypeScript ? Dialect::TypeScript : Dialect::JavaScript;
}

const TSLanguage* languageOf(Dialect dialect) {
  if (dialect == Dialect::JavaScript) return tree_sitter_javascript();
  return dialect == Dialect::TypeScript ? tree_sitter_typescript() : tree_sitter_tsx();
}

}  // namespace stallcheck::js
