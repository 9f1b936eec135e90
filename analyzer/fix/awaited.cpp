// A `*Sync` call in an async function becomes its awaited form.
#include <fmt/core.h>

#include <algorithm>

#include "fix/kinds.h"
#include "fix/values.h"
#include "fix/words.h"

namespace stallcheck::fix {
namespace {

// A module, or one of its exports.
struct Imported {
  std::string_view specifier;
  std::string_view name;  // empty for the whole module
  bool isRequired = false;

  [[nodiscard]] std::string_view module() const { return specifier.substr(specifier.starts_with("node:") ? 5 : 0); }
};

std::string_view unquoted(const Script& script, const Node& text) {
  return text.is(Syntax::String) ? script.text(Span{text.span.begin + 1, text.span.end - 1}) : "";
}

std::string_view required(const Script& script, const Node& value) {
  return script.text(calleeOf(uncast(value))) == "require" ? unquoted(script, argumentOf(uncast(value), 0)) : "";
}

Imported importOf(const Script& script, const Node& expression) {
  if (expression.is(Syntax::Call)) return {required(script, expression), "", true};
  const Node& name = script.declarationOf(expression);
  const Node& holder = script.parent(name);
  const Node* statement = &holder;
  while (*statement && !statement->isStatement() && !statement->is(Syntax::Declarator)) {
    statement = &script.parent(*statement);
  }
  if (statement->is(Syntax::ImportStatement)) {
    if (statement->has(js::kTypeMark)) return {};
    const bool isNamed = script.parent(holder).is(Syntax::Specifiers);
    return {unquoted(script, (*statement)[Field::Source]), isNamed ? script.text(holder.at(0)) : ""};
  }
  const bool isRenamed = holder.is(Syntax::Pair);
  const Node& pattern = isRenamed ? script.parent(holder) : holder;
  if (!statement->is(Syntax::Declarator) || (&holder != statement && &script.parent(pattern) != statement)) return {};
  return {required(script, (*statement)[Field::Value]),
          &holder == statement ? "" : script.text(isRenamed ? holder.at(0) : name), true};
}

class Awaiter {
 public:
  Awaiter(const Subject& subject, const Node& call)
      : script_(subject.script), writer_(subject.writer), call_(call), callee_(call[Field::Function]) {
    isMember_ = callee_.is(Syntax::Member);
    source_ = importOf(script_, isMember_ ? callee_.at(0) : callee_);
    if (isMember_) source_.name = source_.name.empty() ? script_.propertyOf(callee_) : "";
  }

  Proposal propose() {
    if (!source_.name.ends_with("Sync") || script_.hasComment(callee_.span)) return {};
    const std::string_view name = source_.name.substr(0, source_.name.size() - 4);
    const auto row = std::ranges::find_if(words().awaited, [&](const Words::Awaited& candidate) {
      return candidate.modules.contains(source_.module()) && candidate.names.contains(name);
    });
    if (row == words().awaited.end() || !takesArguments(row->form)) return {};

    draft_.message = fmt::format("await the asynchronous form of `{}`", source_.name);
    draft_.doubt("other requests now run while it waits");
    draft_.group = fmt::format("{} {}", source_.specifier, source_.name);
    std::string before = "await ";
    std::string after;
    if (row->form == "promises") {
      before += promiseForm(name);
    } else if (row->form == "exists") {
      const bool isFs = source_.module() == "fs";
      before += isFs ? promiseForm("access") : sibling("pathExists");
      after = isFs ? ".then(() => true, () => false)" : "";
    } else if (row->form == "plain") {
      before += sibling(name);
    } else {
      const std::string_view util = source_.specifier.starts_with("node:") ? "node:util" : "util";
      before += fmt::format("{}({})", bind(util, "promisify"), sibling(name));
    }
    if (row->form == "process") {
      draft_.doubt("the child's error output is no longer shown, and an error has `code` in place of `status`");
      if (!statementOf(script_, call_)) {
        asksForBuffer();
        before = "(" + before;
        after = ").stdout";
      }
    }
    const Node& user = script_.parent(call_);
    if ((isAccess(user) && call_.field == Field::Object) || call_.field == Field::Function ||
        user.is(Syntax::NonNull) || user.op == Op::Power) {
      if (!before.starts_with('(')) {
        before = "(" + before;
        after += ")";
      }
    }
    if (user.is(Syntax::Await) && before.starts_with("await ")) before.erase(0, 6);
    writer_.replace(draft_, callee_, before);
    if (!after.empty()) draft_.insert(call_.span.end, after);
    if (!imports_.empty()) writer_.addToImports(draft_, call_, imports_);
    if (!isMember_) dropImportWhenUnused();
    return draft_;
  }

 private:
  [[nodiscard]] const Node& options() const {
    const Node& last = call_[Syntax::Arguments].last();
    return last.is(Syntax::Object) ? last : kAbsent;
  }

  [[nodiscard]] bool hasOption(std::string_view names) const {
    return std::ranges::any_of(childrenOf(options()), [&](const Node* option) {
      return option->is(Syntax::Spread) ||
             isAmong(script_.text(option->is(Syntax::Pair) ? option->at(0) : *option), names);
    });
  }

  // The asynchronous forms lack some options, and take no file descriptor.
  [[nodiscard]] bool takesArguments(std::string_view form) const {
    const Node& first = argumentOf(call_, 0);
    if (first.is(Syntax::Spread)) return false;
    if (form != "process") {
      const Node& origin = uncast(declaratorOf(script_, first)[Field::Value]);
      return !first.is(Syntax::Number) && !script_.text(first).ends_with("fd") &&
             !script_.text(calleeOf(origin)).ends_with("openSync") && !hasOption("throwIfNoEntry");
    }
    const Node& last = call_[Syntax::Arguments].last();
    return (&last == &first || options() || isArray(script_, last)) && !hasOption("stdio input");
  }

  void asksForBuffer() {
    if (hasOption("encoding")) return;
    const std::string option = "encoding: " + writer_.quoted("buffer");
    if (options()) return draft_.insert(options().span.begin + 1, fmt::format(" {},", option));
    draft_.insert(call_[Syntax::Arguments].last().span.end, fmt::format(", {{ {} }}", option));
  }

  std::string promiseForm(std::string_view name) {
    if (isMember_) return fmt::format("{}.promises.{}", script_.text(callee_.at(0)), name);
    return bind(fmt::format("{}/promises", source_.specifier), name);
  }

  std::string sibling(std::string_view name) {
    return isMember_ ? fmt::format("{}.{}", script_.text(callee_.at(0)), name) : bind(source_.specifier, name);
  }

  // The local name of an export, which is imported unless the file has it.
  std::string bind(std::string_view specifier, std::string_view name) {
    const Imported wanted{specifier, name};
    const Imported present = importOf(script_, script_.lookUp(name, call_));
    if (present.module() == wanted.module() && present.name == name) return std::string(name);

    const Node& top = script_.root().at(0);
    const bool isTaken =
        std::ranges::any_of(script_.named(name), [](auto* use) { return use->is(Syntax::Identifier); });
    std::string local =
        writer_.claim(std::string(name) + (isTaken ? "Async" : ""), top, fmt::format("{} {}", specifier, name));
    const std::string renamed =
        local == name ? local : fmt::format("{}{}{}", name, source_.isRequired ? ": " : " as ", local);
    imports_.push_back(source_.isRequired
                           ? fmt::format("const {{ {} }} = require({});", renamed, writer_.quoted(specifier))
                           : fmt::format("import {{ {} }} from {};", renamed, writer_.quoted(specifier)));
    return local;
  }

  void dropImportWhenUnused() {
    const Node& name = script_.declarationOf(callee_);
    const Node& entry = script_.parent(name).isPattern() ? name : script_.parent(name);
    const Node& list = script_.parent(entry);
    const Node& statement = siteOf(script_, list);
    const Nodes entries = childrenOf(list);
    const auto at = std::ranges::find(entries, &entry);
    Span span = statement.span;
    if (entries.size() > 1) {
      span =
          at + 1 == entries.end() ? Span{at[-1]->span.end, entry.span.end} : Span{entry.span.begin, at[1]->span.begin};
    } else if (&script_.parent(list).at(0) != &list) {
      span = {script_.parent(list).at(0).span.end, list.span.end};
    } else if (statement.is(Syntax::Variables) && statement.at(1)) {
      span = entry.span;
    } else if (const Style& style = writer_.style();
               style.startsLine(span.begin) && script_.text().substr(span.end).starts_with(style.lineEnd())) {
      // A new import is added after a line, so it takes this one's place.
      const auto follows = [&](const Edit& edit) { return edit.span.begin == span.end; };
      const auto added = std::ranges::find_if(draft_.edits, follows);
      const auto ending = static_cast<uint32_t>(style.lineEnd().size());
      if (added == draft_.edits.end()) {
        span = {style.lineStart(span.begin), span.end + ending};
      } else if (style.lineStart(span.begin) > style.lineStart(0)) {
        span.begin = style.lineStart(span.begin) - ending;
      } else {
        draft_.finale.replaces = {*added};
        draft_.finale.edits = {{added->span, added->text.substr(ending)}};
      }
    }
    const auto isInType = [&](const Node* use) { return use->is(Syntax::Identifier) && script_.isInType(*use); };
    if (script_.hasComment(span) || std::ranges::any_of(script_.named(script_.text(name)), isInType)) {
      draft_.finale = {};
      return;
    }
    draft_.finale.drafts = script_.referencesTo(name).size();
    draft_.finale.edits.push_back({span, ""});
  }

  const Script& script_;
  Writer& writer_;
  const Node& call_;
  const Node& callee_;
  bool isMember_;
  Imported source_;
  Lines imports_;
  Draft draft_;
};

}  // namespace

Proposal awaitCall(const Subject& subject) {
  const Script& script = subject.script;
  const Node& call = subject.call();
  const Node& function = script.functionOf(call);
  if (!call.is(Syntax::Call) || !function.has(js::kAsyncMark) || !contains(function[Field::Body], call) ||
      script.isInOptionalChain(call)) {
    return {};
  }
  return Awaiter(subject, call).propose();
}

}  // namespace stallcheck::fix
