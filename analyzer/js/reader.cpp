#include "js/reader.h"

namespace stallcheck::js {

Reading read(Dialect dialect, std::string_view text) {
  std::optional<Tree> tree = parse(dialect, text);
  if (!tree) return {{.nodes = {{.type = Syntax::Program}}}, ir::Problem{0, "too many syntax errors; not analysed"}};
  if (tree->errorCost == 0) return {std::move(*tree), std::nullopt};
  const uint32_t offset = tree->errors.empty() ? 0 : tree->errors[0].begin;
  return {std::move(*tree), ir::Problem{offset, "syntax error; the rest of the file was analysed"}};
}

}  // namespace stallcheck::js
