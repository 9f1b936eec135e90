#include "fix/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "source/text.h"

namespace stallcheck::fix {
namespace {

constexpr std::string_view kReserved =
    "arguments await break case catch class const continue debugger default delete do else enum eval export extends "
    "false finally for function if implements import in instanceof interface let new null package private protected "
    "public return static super switch this throw true try typeof undefined var void while with yield";

bool usesSemicolons(const Script& script) {
  int votes = 0;
  for (const Node& node : subtree(script.root())) {
    if (node.is(Syntax::Variables) || node.is(Syntax::ExpressionStatement) || node.is(Syntax::Return)) {
      votes += script.text(node).ends_with(';') ? 1 : -1;
    }
  }
  return votes >= 0;
}

template <typename IsFree>
std::string firstFree(const std::string& wanted, IsFree isFree) {
  std::string name = wanted;
  for (int number = 2; isAmong(name, kReserved) || !isFree(name); ++number) name = wanted + std::to_string(number);
  return name;
}

bool isImport(const Script& script, const Node& statement) {
  if (statement.is(Syntax::ImportStatement)) return true;
  if (statement.is(Syntax::ExpressionStatement)) return statement.at(0).is(Syntax::String);
  if (!statement.is(Syntax::Variables)) return false;
  const Node* value = &uncast(statement.at(0)[Field::Value]);
  while (value->is(Syntax::Member)) value = &value->at(0);
  return value->is(Syntax::Call) && script.text(calleeOf(*value)) == "require";
}

}  // namespace

Writer::Writer(const Script& script)
    : script_(script), style_(script.text(), script.comments(), usesSemicolons(script)) {
  int votes = 0;
  for (const Node& node : subtree(script.root())) {
    if (node.is(Syntax::String)) votes += script.text(node).starts_with('\'') ? 1 : -1;
  }
  if (votes > 0) quote_ = '\'';
}

std::string Writer::quoted(std::string_view text) const { return fmt::format("{0}{1}{0}", quote_, text); }

const Node& Writer::blockAround(const Node& site) const {
  const Node& parent = script_.parent(site);
  return !parent ? site : parent.is(Syntax::Case) ? script_.parent(parent) : parent;
}

std::string Writer::claim(const std::string& wanted, const Node& site) {
  const Node& block = blockAround(site);
  std::string name = firstFree(wanted, [&](const std::string& candidate) {
    const auto isUsed = [&](const Node* node) { return node->is(Syntax::Identifier) && contains(block, *node); };
    const auto isClaimed = [&](const auto& claim) {
      return claim.first == candidate && (contains(block, *claim.second) || contains(*claim.second, block));
    };
    return !script_.lookUp(candidate, site) && std::ranges::none_of(script_.named(candidate), isUsed) &&
           std::ranges::none_of(claimed_, isClaimed);
  });
  claimed_.emplace_back(name, &block);
  return name;
}

std::string Writer::claim(const std::string& wanted, const Node& site, const std::string& purpose) {
  std::string& name = namesByPurpose_[purpose];
  if (name.empty()) name = claim(wanted, site);
  return name;
}

std::string Writer::local(const std::string& wanted, const Node& site, std::vector<std::string>& taken) const {
  const auto isFree = [&](const std::string& name) {
    const auto isGlobal = [&](const Node* node) { return script_.isGlobal(*node, name); };
    return !script_.lookUp(name, site) && std::ranges::count(taken, name) == 0 &&
           std::ranges::none_of(script_.named(name), isGlobal);
  };
  return taken.emplace_back(firstFree(wanted, isFree));
}

std::string Writer::takeIndented(Draft& draft, const Node& node) const {
  const auto outside = std::ranges::stable_partition(draft.edits, [&](const Edit& edit) {
    return edit.span.begin >= node.span.begin && edit.span.end <= node.span.end;
  });
  const std::string code = applied(script_.text(node), {draft.edits.begin(), outside.begin()}, node.span.begin);
  draft.edits.erase(draft.edits.begin(), outside.begin());
  const bool holdsLines = std::ranges::any_of(subtree(node), [&](const Node& part) {
    return (part.is(Syntax::Template) || part.is(Syntax::String)) &&
           script_.text(part).find_first_of("\r\n") != std::string_view::npos;
  });
  return holdsLines || style_.startsLine(node.span.begin) ? code : style_.indented(code);
}

void Writer::makeBlock(Draft& draft, const Node& site, const Lines& lines) const {
  // A site on a line of its own is deep enough already, and the brace joins the line before.
  Span span = site.span;
  const auto before = static_cast<uint32_t>(script_.text().find_last_not_of(" \t\r\n", span.begin - 1));
  const bool joins = style_.startsLine(span.begin) && !script_.hasComment({style_.lineStart(before), span.begin});
  if (joins) span.begin = before + 1;
  Lines block{joins ? " {" : "{"};
  nest(block, lines);
  block.emplace_back("}");
  draft.replace(span, style_.layOut(block, style_.indentAt(span.begin)));
}

void Writer::surround(Draft& draft, const Node& site, const Lines& before, const Lines& after) const {
  if (isInBlock(script_, site)) {
    if (!before.empty()) draft.edits.insert(draft.edits.begin(), style_.above(site.span.begin, before));
    if (after.empty()) return;
    const std::string_view rest = script_.text().substr(site.span.end);
    const std::string_view tail = rest.substr(0, rest.find_first_of("\r\n"));
    if (source::trimmed(tail).empty() || source::trimmed(tail).starts_with("//")) {
      const std::string_view indent = style_.indentAt(site.span.begin);
      draft.insert(site.span.end + tail.size(),
                   fmt::format("{}{}{}", style_.lineEnd(), indent, style_.layOut(after, indent)));
    } else {
      const bool isClosed = script_.text(site).ends_with(';');
      draft.insert(site.span.end, (isClosed ? " " : "; ") + inOneLine(after));
    }
    return;
  }
  Lines lines = before;
  std::string code = takeIndented(draft, site);
  lines.push_back(site.isStatement() ? code : fmt::format("return {};", code));
  lines.insert(lines.end(), after.begin(), after.end());
  makeBlock(draft, site, lines);
}

void Writer::rewrite(Draft& draft, const Node& site, const Lines& lines) const {
  const bool isOneCall = site.isStatement() && lines.size() == 1 && !lines[0].starts_with("for (");
  if (!isInBlock(script_, site) && !isOneCall) return makeBlock(draft, site, lines);
  std::string code = style_.layOut(lines, style_.indentAt(site.span.begin));
  if (script_.text(site).ends_with(';') && lines.back().ends_with(';') && !code.ends_with(';')) code += ';';
  draft.replace(site.span, std::move(code));
}

void Writer::replace(Draft& draft, const Node& node, std::string code) const {
  // Without a semicolon, a line that starts with a bracket would continue the one before.
  const Node& site = siteOf(script_, node);
  if (site.span.begin == node.span.begin && isInBlock(script_, site) && (code[0] == '(' || code[0] == '[')) {
    const Node* previous = &kAbsent;
    for (const Node& statement : script_.parent(site)) {
      if (&statement < &site) previous = &statement;
    }
    if (previous->isStatement() && !script_.text(*previous).ends_with(';')) code.insert(0, ";");
  }
  draft.replace(node.span, std::move(code));
}

void Writer::addToImports(Draft& draft, const Node& user, const Lines& lines) const {
  const Node* last = &kAbsent;
  for (const Node& statement : script_.root()) {
    if (contains(statement, user) || !isImport(script_, statement)) break;
    last = &statement;
  }
  if (*last) return surround(draft, *last, {}, lines);
  draft.edits.push_back(style_.above(script_.root().at(0).span.begin, lines));
}

const Node& siteOf(const Script& script, const Node& node) {
  for (const Node* part = &node; *part; part = &script.parent(*part)) {
    const Node& parent = script.parent(*part);
    const bool isPart = parent.is(Syntax::Labeled) || parent.is(Syntax::Export) ||
                        (parent.is(Syntax::For) && part->field != Field::Body) || part->is(Syntax::Case) ||
                        part->is(Syntax::SwitchBody);
    if (part->isStatement() && !isPart) return *part;
    if (parent.is(Syntax::Arrow) && part->field == Field::Body) return *part;
    if (isCallable(parent) || parent.is(Syntax::FieldDefinition) || parent.is(Syntax::Catch)) break;
  }
  return kAbsent;
}

const Node& firstAfterImports(const Script& script, const Node& block) {
  for (const Node& statement : block.is(Syntax::Export) ? script.root() : block) {
    if (!isImport(script, statement)) return statement;
  }
  return kAbsent;
}

bool isInBlock(const Script& script, const Node& site) {
  const Node& parent = script.parent(site);
  return parent.is(Syntax::Block) || parent.is(Syntax::Program) || parent.is(Syntax::Case);
}

std::string compound(std::string_view first, std::string_view second) {
  std::string tail(source::trimmed(second, "_#$"));
  if (!tail.empty()) tail[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(tail[0])));
  return std::string(first) + tail;
}

std::string singular(std::string_view name) {
  if (name.size() < 3 || !name.ends_with('s') || name.ends_with("ss") || name.ends_with("us")) return "item";
  if (name.ends_with("ies")) return std::string(name.substr(0, name.size() - 3)) + 'y';
  const bool hasEs =
      name.ends_with("sses") || name.ends_with("ches") || name.ends_with("shes") || name.ends_with("xes");
  return std::string(name.substr(0, name.size() - (hasEs ? 2 : 1)));
}

std::string plural(std::string_view name) {
  if (name.ends_with('s')) return std::string(name) + "es";
  const bool hasIes = name.size() > 2 && name.ends_with('y') && !isAmong(name.substr(name.size() - 2), "ay ey oy");
  return hasIes ? std::string(name.substr(0, name.size() - 1)) + "ies" : std::string(name) + 's';
}

std::string nameFor(const Script& script, const Node& expression) {
  const Node& node = uncast(expression);
  if (node.is(Syntax::Identifier)) return std::string(script.text(node));
  if (node.is(Syntax::Member)) return std::string(source::trimmed(script.propertyOf(node), "#"));
  if (node.is(Syntax::Subscript) || node.is(Syntax::Binary)) return nameFor(script, node.at(0));
  if (!node.is(Syntax::Call)) return "items";
  const Node& receiver = receiverOf(node);
  const bool isStatic = !receiver || script.isGlobal(receiver, "Object") || script.isGlobal(receiver, "Array");
  return nameFor(script, isStatic ? argumentOf(node, 0) : receiver);
}

std::string cited(std::string_view code) {
  constexpr size_t kLongest = 60;
  std::string line;
  while (!code.empty() && line.size() < kLongest) {
    const std::string_view rest = code;
    const char32_t character = source::takeCharacter(code);
    if (character == '\n' || character == '\r') {
      code = source::trimmed(code);
    } else {
      line += rest.substr(0, rest.size() - code.size());
    }
  }
  return fmt::format("`{}{}`", line, code.empty() ? "" : "…");
}

}  // namespace stallcheck::fix
