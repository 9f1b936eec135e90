// A stream's chunks are collected, and joined once at its end.
#include <fmt/core.h>

#include "fix/kinds.h"
#include "fix/values.h"

namespace stallcheck::fix {
namespace {

// The function that a call such as `stream.on("end", …)` registers.
bool isListener(const Script& script, const Node& function, std::string_view event) {
  const Node& call = script.parent(script.userOf(function));
  const std::string_view name = script.text(argumentOf(call, 0));
  return function.isFunction() && isAmong(script.methodOf(call), "on once addListener") &&
         argumentOf(call, 0).is(Syntax::String) && name.substr(1, name.size() - 2) == event;
}

}  // namespace

// `all = Buffer.concat([all, chunk])` for each chunk of a stream. Until the end, only the length may be read.
Proposal joinChunksOnce(const Subject& subject) {
  const Script& script = subject.script;
  const Node& call = subject.call();
  const Node& pair = argumentOf(call, 0);
  const Node& all = pair.at(0);
  const Node& assignment = script.userOf(call);
  const Node& statement = statementOf(script, assignment);
  const Node& declarator = declaratorOf(script, all);
  const Node& variables = script.parent(declarator);
  if (globalCalled(script, call) != "Buffer.concat" || argumentOf(call, 1) || !pair.is(Syntax::Array) || pair.at(2) ||
      !statement || script.operatorOf(assignment) != "=" || !isSamePlace(script, assignment.at(0), all) ||
      !declarator[Field::Value] || !isInBlock(script, variables) || script.hasComment(assignment.span)) {
    return {};
  }
  // A stream hands each chunk over for good, whereas other code may fill one buffer again and again.
  const Node& chunk = script.declarationOf(pair.at(1));
  const Node& reader = script.scopeOf(chunk);
  const bool isLoop =
      reader.is(Syntax::ForIn) && reader.has(js::kAwaitMark) && !script.parent(reader).is(Syntax::Labeled);
  if (!chunk || (isLoop ? &script.parent(reader) != &script.parent(variables) : !isListener(script, reader, "data")) ||
      contains(reader, declarator) ||
      &script.functionOf(statement) != (isLoop ? &script.functionOf(reader) : &reader)) {
    return {};
  }

  Nodes lengths;
  const Node* end = &kAbsent;  // the listener that reads the result
  for (const Node* use : usesOf(script, all)) {
    if (contains(assignment, *use)) continue;
    const Node& user = script.userOf(*use);
    if (isAssigned(script, *use)) return {};
    if (contains(reader, *use)) {
      if (!isAmong(script.propertyOf(user), "length byteLength")) return {};
      lengths.push_back(&user);
      continue;
    }
    const Node* function = &script.functionOf(*use);
    if (isLoop &&
        (use < &reader || (function != &script.functionOf(reader) && function->is(Syntax::FunctionDeclaration))))
      return {};
    if (isLoop) continue;
    while (function != &script.root() && !isListener(script, *function, "end"))
      function = &script.functionOf(*function);
    if (function == &script.root() || contains(*function, declarator) || (*end && end != function)) return {};
    end = function;
  }
  const auto streamOf = [&](const Node& listener) -> const Node& {
    const Node* stream = &script.parent(script.userOf(listener));
    while (stream->is(Syntax::Call) && isAmong(script.methodOf(*stream), "on once addListener")) {
      stream = &uncast(receiverOf(*stream));
    }
    return *stream;
  };
  if (!isLoop &&
      (!*end || !(&streamOf(*end) == &streamOf(reader) || isSamePlace(script, streamOf(*end), streamOf(reader))))) {
    return {};
  }

  Writer& writer = subject.writer;
  const std::string name(script.text(all));
  const std::string chunks = writer.claim(name + "Chunks", variables);
  Draft draft{.message = fmt::format("collect the chunks, and join them into `{}` once", name)};
  Lines declarations{fmt::format("const {}{} = [];", chunks, script.isTypeScript() ? ": Uint8Array[]" : "")};
  Lines collecting{fmt::format("{}.push({});", chunks, script.text(chunk))};
  if (!lengths.empty()) {
    const std::string length = writer.claim(name + "Length", variables);
    declarations.push_back(fmt::format("let {} = {}.length;", length, name));
    collecting.push_back(fmt::format("{} += {}.length;", length, script.text(chunk)));
    for (const Node* use : lengths) draft.replace(use->span, length);
  }
  writer.rewrite(draft, statement, collecting);
  const Lines joining{fmt::format("{0} = Buffer.concat([{0}, ...{1}]);", name, chunks)};
  if (isLoop) {
    writer.surround(draft, reader, {}, joining);
  } else {
    const Node& body = (*end)[Field::Body];
    writer.surround(draft, body.is(Syntax::Block) ? body.at(0) : body, joining);
  }
  writer.surround(draft, variables, {}, declarations);
  return draft;
}

}  // namespace stallcheck::fix
