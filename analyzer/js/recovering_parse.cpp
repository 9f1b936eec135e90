#include "js/recovering_parse.h"

#include <src/tree.h>
#include <src/unicode.h>
#include <tree_sitter/api.h>

#include <algorithm>
#include <utility>

#include "js/arena.h"
#include "js/lexer.h"

namespace stallcheck::js {
namespace {

// The parser's work is counted three ways, since each can grow quadratically while the others do not. The allowances
// are for each byte of text, and small files get those of kLeastBytes.
constexpr size_t kLeastBytes = 50'000;
constexpr size_t kOperationsPerByte = 10;
constexpr size_t kReadsPerByte = 50;
constexpr size_t kAllocatedPerByte = 2000;

constexpr size_t kOperationsPerReport = 100;  // fixed by the runtime
constexpr size_t kChunkBytes = 1024;

struct Run {
  std::string_view text;
  Arena arena;
  size_t operations = 0;
  size_t bytesRead = 0;

  [[nodiscard]] bool exhausted() const {
    const size_t bytes = std::max(text.size(), kLeastBytes);
    return operations > bytes * kOperationsPerByte || bytesRead > bytes * kReadsPerByte ||
           arena.requestedBytes() > bytes * kAllocatedPerByte;
  }
};

const char* readChunk(void* payload, uint32_t offset, TSPoint /*position*/, uint32_t* length) {
  Run& run = *static_cast<Run*>(payload);
  const std::string_view rest = run.exhausted() ? "" : run.text.substr(std::min<size_t>(offset, run.text.size()));
  size_t size = std::min(rest.size(), kChunkBytes);
  // Neither a character nor a CRLF is cut in two.
  while (size < std::min(rest.size(), kChunkBytes + 3) && (U8_IS_TRAIL(rest[size]) || rest[size] == '\n')) ++size;
  run.bytesRead += size;
  *length = static_cast<uint32_t>(size);
  return rest.data();
}

bool shouldStop(TSParseState* state) {
  Run& run = *static_cast<Run*>(state->payload);
  run.operations += kOperationsPerReport;
  return run.exhausted();
}

ParseNode nodeOf(Subtree subtree, uint32_t offset) {
  const uint32_t begin = offset + ts_subtree_padding(subtree).bytes;
  return {.childCount = ts_subtree_child_count(subtree),
          .isExtra = ts_subtree_extra(subtree),
          .isMissing = ts_subtree_missing(subtree),
          .hasError = ts_subtree_error_cost(subtree) != 0,
          .span = {begin, begin + ts_subtree_size(subtree).bytes},
          .symbol = ts_subtree_symbol(subtree),
          .production = ts_subtree_production_id(subtree)};
}

// Reads the runtime's own subtrees, since its cursor hides some. Its version is pinned in grammars/.
ParseTree convert(Subtree root) {
  struct Parent {
    Subtree subtree;
    uint32_t index;
    uint32_t offset;  // where its padding begins
  };
  std::vector<ParseNode> nodes{nodeOf(root, 0)};
  for (std::vector<Parent> parents{{root, 0, 0}}; !parents.empty();) {
    auto [subtree, index, offset] = parents.back();
    parents.pop_back();
    for (const Subtree child : std::span(ts_subtree_children(subtree), ts_subtree_child_count(subtree))) {
      const auto next = static_cast<uint32_t>(nodes.size());
      nodes.push_back(nodeOf(child, offset));
      nodes[next].below = std::exchange(nodes[index].lastChild, next);
      if (nodes[next].childCount > 0) parents.push_back({child, next, offset});
      offset = nodes[next].span.end;
    }
  }
  nodes.push_back(nodes[0]);
  return {std::move(nodes), ts_subtree_error_cost(root)};
}

}  // namespace

std::optional<ParseTree> parseRecovering(const Grammar& grammar, std::string_view text) {
  Run run{.text = text};
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, &grammar.language());
  const TSTree* tree = ts_parser_parse_with_options(
      parser, nullptr, {&run, readChunk, TSInputEncodingCustom, decodeCharacter}, {&run, shouldStop});
  if (tree == nullptr || run.exhausted()) return std::nullopt;
  return convert(tree->root);
}

}  // namespace stallcheck::js
