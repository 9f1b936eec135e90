#include "js/parser.h"

#include <src/unicode.h>
#include <tree_sitter/api.h>

#include <algorithm>

#include "js/arena.h"
#include "js/flatten.h"
#include "js/shortcuts.h"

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
constexpr int32_t kReplacementCharacter = 0xFFFD;

struct Run {
  std::string_view text;
  Shortcuts& shortcuts;
  Arena arena;
  size_t operations = 0;
  size_t bytesRead = 0;

  [[nodiscard]] bool exhausted() const {
    const size_t bytes = std::max(text.size(), kLeastBytes);
    return operations > bytes * kOperationsPerByte || bytesRead + shortcuts.bytesSearched() > bytes * kReadsPerByte ||
           arena.requestedBytes() > bytes * kAllocatedPerByte;
  }
};

thread_local Run* running = nullptr;  // the decoder is given no payload

template <Dialect kDialect>
const Grammar& loaded() {
  static const Grammar kGrammar(languageOf(kDialect));
  return kGrammar;
}

const Grammar& grammarOf(Dialect dialect) {
  if (dialect == Dialect::JavaScript) return loaded<Dialect::JavaScript>();
  return dialect == Dialect::TypeScript ? loaded<Dialect::TypeScript>() : loaded<Dialect::Tsx>();
}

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

// The grammars reject NUL and bytes that are not UTF-8 even in strings, and end a line only at LF.
uint32_t decode(const uint8_t* bytes, uint32_t length, int32_t* character) {
  if (length == 0 || bytes[0] < 0x80) {
    *character = length == 0 ? 0 : bytes[0];
    if (*character > '/' || length == 0) return 1;
    if (Shortcuts::mayStartAt(bytes[0])) return running->shortcuts.lengthAt(reinterpret_cast<const char*>(bytes));
    if (*character == 0) *character = kReplacementCharacter;
    if (*character == '\r' && (length == 1 || bytes[1] != '\n')) *character = '\n';
    return 1;
  }
  const uint32_t size = ts_decode_utf8(bytes, length, character);
  if (*character >= 0) return size;
  *character = kReplacementCharacter;
  return 1;
}

bool shouldStop(TSParseState* state) {
  Run& run = *static_cast<Run*>(state->payload);
  run.operations += kOperationsPerReport;
  return run.exhausted() || (state->has_error && run.shortcuts.hasSkippedComment());
}

std::optional<Tree> parseWith(Shortcuts& shortcuts, const Grammar& grammar, std::string_view text) {
  Run run{.text = text, .shortcuts = shortcuts};
  running = &run;
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, grammar.language());
  const TSTree* tree = ts_parser_parse_with_options(parser, nullptr, {&run, readChunk, TSInputEncodingCustom, decode},
                                                    {&run, shouldStop});
  running = nullptr;
  if (tree == nullptr || run.exhausted()) return std::nullopt;
  return grammar.flatten(*tree);
}

}  // namespace

std::optional<Tree> parse(Dialect dialect, std::string_view text) {
  Shortcuts bold(text, Shortcuts::Over::CommentsToo);
  std::optional<Tree> tree = parseWith(bold, grammarOf(dialect), text);
  if (!bold.hasSkippedComment() || (tree && tree->errorCost == 0 && bold.wereAllAmong(tree->comments))) return tree;
  Shortcuts safe(text, Shortcuts::Over::Indentation);
  return parseWith(safe, grammarOf(dialect), text);
}

}  // namespace stallcheck::js
