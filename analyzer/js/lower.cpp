#include "js/lower.h"

#include <algorithm>

#include "js/astro.h"
#include "js/lowering.h"
#include "js/reader.h"

namespace stallcheck::js {
namespace {

constexpr std::string_view kIgnoreMarker = "stallcheck-ignore";

std::vector<ir::Comment> ignoreComments(std::string_view text, const std::vector<Span>& spans) {
  std::vector<ir::Comment> comments;
  for (const Span span : spans) {
    std::string_view comment = text.substr(span.begin, span.end - span.begin);
    if (comment.find(kIgnoreMarker) == std::string_view::npos) continue;
    if (comment.starts_with("/*") && comment.ends_with("*/")) comment.remove_suffix(2);
    comment.remove_prefix(comment.find_first_not_of("/*"));
    comments.push_back({span, std::string(comment)});
  }
  return comments;
}

}  // namespace

ir::Module lower(std::string_view path, std::string_view text, std::shared_ptr<const Tree>* syntax) {
  const bool isAstro = path.ends_with(".astro");
  Reading reading = isAstro ? readAstro(text) : read(dialectOf(path), text);
  ir::Module module = Lowering(text).run(reading.tree.nodes[0]);
  if (text.starts_with("#!") || text.starts_with("\xEF\xBB\xBF#!")) module.flags |= ir::kShebang;
  module.comments = ignoreComments(text, reading.tree.comments);
  if (syntax != nullptr && !reading.problem && !isAstro) *syntax = std::make_shared<Tree>(std::move(reading.tree));
  if (reading.problem) module.problems.insert(module.problems.begin(), std::move(*reading.problem));
  return module;
}

}  // namespace stallcheck::js
