#include "js/astro.h"
#include "js/tokens.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <string>

namespace stallcheck::js {
namespace {

constexpr std::string_view kFence = "---";

// What lies between the fences; empty when there are none. Only blanks and comments may come before them.
ir::Span frontMatterOf(std::string_view text) {
  size_t open = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  while (open < text.size() && text.substr(open).starts_with("<!--")) {
    open = text.find_first_not_of(" \t\r\n", std::min(text.find("-->", open), text.size()) + 3);
  }
  if (open >= text.size() || !text.substr(open).starts_with(kFence)) return {};
  const size_t begin = open + kFence.size();
  // By tokens, since a template or a comment may hold such a line.
  for (const Token& token : tokenize(text.substr(begin))) {
    const auto at = static_cast<size_t>(token.text.data() - text.data());
    if (text.substr(at).starts_with(kFence) && text.find_first_of("\r\n", text.find_last_not_of(" \t", at - 1)) < at)
      return {static_cast<uint32_t>(begin), static_cast<uint32_t>(at)};
  }
  return {static_cast<uint32_t>(begin), static_cast<uint32_t>(text.size())};
}

void addComponentCalls(std::string_view text, size_t from, std::vector<Node>& nodes) {
  std::set<std::string_view> seen;
  for (size_t at = text.find('<', from); at < text.size(); at = text.find('<', at + 1)) {
    const std::string_view rest = text.substr(at + 1);
    const std::string_view name(rest.begin(), std::ranges::find_if(rest, [](unsigned char byte) {
                                  return std::isalnum(byte) == 0 && byte != '_';
                                }));
    if (name.empty() || name[0] < 'A' || name[0] > 'Z' || !seen.insert(name).second) continue;
    const ir::Span span{static_cast<uint32_t>(at + 1), static_cast<uint32_t>(at + 1 + name.size())};
    nodes.push_back({.type = Syntax::Call, .size = 2, .span = span});
    nodes.push_back({.type = Syntax::Identifier, .field = Field::Function, .span = span});
  }
}

}  // namespace

Reading readAstro(std::string_view text) {
  const ir::Span script = frontMatterOf(text);
  std::string padded(text.substr(0, script.end));
  std::replace_if(
      padded.begin(), padded.begin() + script.begin, [](char byte) { return byte != '\n' && byte != '\r'; }, ' ');
  Reading reading = read(Dialect::TypeScript, padded);

  const ir::Span whole{0, static_cast<uint32_t>(text.size())};
  std::vector<Node> top{{.type = Syntax::Program, .span = whole}};
  std::vector<Node> body;
  for (const Node& statement : reading.tree.nodes[0]) {
    std::vector<Node>& into = statement.is(Syntax::ImportStatement) || statement.is(Syntax::Export) ? top : body;
    into.insert(into.end(), &statement, &statement + statement.size);
  }
  addComponentCalls(text, script.end, body);
  const auto size = static_cast<uint32_t>(body.size());
  top.push_back({.type = Syntax::Export, .marks = kDefaultMark, .size = size + 3, .span = whole});
  top.push_back(
      {.type = Syntax::Function, .field = Field::Value, .marks = kAsyncMark, .size = size + 2, .span = whole});
  top.push_back({.type = Syntax::Block, .field = Field::Body, .size = size + 1, .span = whole});
  top.insert(top.end(), body.begin(), body.end());
  top[0].size = static_cast<uint32_t>(top.size());
  reading.tree.nodes = std::move(top);
  return reading;
}

}  // namespace stallcheck::js
