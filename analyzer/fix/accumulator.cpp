// An array or object that is copied on each turn, only to add to it, is added to in place.
#include <fmt/format.h>

#include <algorithm>

#include "fix/kinds.h"
#include "fix/values.h"

namespace stallcheck::fix {
namespace {

// `[...all, x]`, `all.concat(x)`, `{...all, x}` or `Object.assign({}, all, x)`.
struct Copy {
  const Node* node = &kAbsent;
  const Node* source = &kAbsent;
  Nodes added;
  bool isList = false;
};

Copy copyAt(const Script& script, const Node& node) {
  Copy copy{.node = &node, .isList = node.is(Syntax::Array) || script.methodOf(node) == "concat"};
  if ((node.is(Syntax::Array) || node.is(Syntax::Object)) && node.at(0).is(Syntax::Spread)) {
    if (copy.isList && !hasNoHoles(script, node)) return {};
    copy.source = &uncast(node.at(0).at(0));
    copy.added = childrenOf(node);
    copy.added.erase(copy.added.begin());
  } else if (copy.isList && node.is(Syntax::Call) && !script.isInOptionalChain(node)) {
    copy.source = &uncast(receiverOf(node));
    copy.added = argumentsOf(node);
  } else if (globalCalled(script, node) == "Object.assign" && script.text(argumentOf(node, 0)) == "{}") {
    copy.source = &uncast(argumentOf(node, 1));
    copy.added = argumentsOf(node);
    copy.added.erase(copy.added.begin(), copy.added.begin() + (*copy.source ? 2 : 1));
  }
  return copy.source->is(Syntax::Identifier) && !copy.added.empty() ? copy : Copy{};
}

// The finding is at a spread, at the literal around it, or at a call.
Copy copyOf(const Subject& subject) {
  if (subject.call()) return copyAt(subject.script, subject.call());
  const Node& node = subject.node();
  return copyAt(subject.script, node.is(Syntax::Spread) ? subject.script.parent(node) : node);
}

bool isReadOnly(const Script& script, const Node& code) {
  return std::ranges::any_of(subtree(code),
                             [&](const Node& node) {
                               return node.isType() && (script.text(node).starts_with("readonly ") ||
                                                        script.text(node).starts_with("Readonly"));
                             }) ||
         script.text(code).ends_with("as const");
}

// Whether something could see the accumulator grow through this use, where it kept its old contents before.
bool isWatched(const Script& script, const Node& use, const Copy& copy) {
  const Node& user = script.userOf(use);
  const bool isWalked = (user.is(Syntax::ForIn) && contains(user, *copy.node)) ||
                        (&use != copy.source && contains(script.callOn(use), *copy.node));
  return isWalked || useOf(script, use) == Use::Escapes;
}

class Adder {
 public:
  Adder(const Subject& subject, const Copy& copy)
      : script_(subject.script), writer_(subject.writer), copy_(copy), name_(script_.text(*copy.source)) {
    draft_.message = fmt::format("add to `{}` in place", name_);
  }

  // `all = [...all, x];`
  Proposal inAssignment(const Node& assignment) {
    const Node& statement = statementOf(script_, assignment);
    const Node& declarator = declaratorOf(script_, *copy_.source);
    const Nodes loops = loopsAround(script_, statement);
    if (!statement || script_.operatorOf(assignment) != "=" || !isSamePlace(script_, assignment.at(0), *copy_.source) ||
        !isNew(script_, *copy_.source) || isReadOnly(script_, declarator) || loops.empty() || !isAddable() ||
        &script_.functionOf(*loops.back()) != &script_.functionOf(declarator) ||
        script_.parent(script_.parent(declarator)).is(Syntax::Export)) {
      return {};
    }
    if (copy_.isList && !isArray(script_, declarator[Field::Value])) return {};
    // Callbacks that wait run side by side, and after the loop.
    const Node& function = script_.functionOf(statement);
    if (function.has(js::kAsyncMark) && &function != &script_.functionOf(declarator)) return {};
    const auto outermost = std::ranges::find_if(loops, [&](const Node* loop) { return contains(*loop, declarator); });
    if (outermost == loops.begin()) return {};
    size_t assignments = 0;
    for (const Node* use : usesOf(script_, *copy_.source)) {
      assignments += isAssigned(script_, *use) ? 1 : 0;
      // A function declaration can be called from above.
      const Node& reader = script_.functionOf(*use);
      const bool isOwn = &reader == &script_.functionOf(declarator);
      const bool isAfter = use->span.begin >= outermost[-1]->span.end && (isOwn || reader.isFunction());
      const bool isResult = isOwn && script_.userOf(*use).is(Syntax::Return);
      if (!isAfter && !isResult && isWatched(script_, *use, copy_)) return {};
    }

    if (copy_.isList) {
      if (!keepsComments(statement)) return {};
      writer_.rewrite(draft_, statement, pushes());
    } else {
      if (script_.hasComment({assignment.span.begin, copy_.node->span.begin}) || !assignInPlace()) return {};
      const Span value = script_.wrapped(*copy_.node).span;
      if (value.begin != copy_.node->span.begin || value.end != copy_.node->span.end) return {};
      draft_.edits.insert(draft_.edits.begin(), {{assignment.span.begin, value.begin}, ""});
    }
    const Node& variables = script_.parent(declarator);
    if (assignments == 1 && !variables.at(1) && script_.text(variables).starts_with("let ") &&
        isInBlock(script_, variables)) {
      draft_.replace({variables.span.begin, variables.span.begin + 3}, "const");
    }
    return draft_;
  }

  // `items.reduce((all, x) => [...all, x], [])`
  Proposal inReduce() {
    const Node& callback = script_.functionOf(*copy_.node);
    const Node& reduce = script_.parent(script_.userOf(callback));
    const Node& start = uncast(argumentOf(reduce, 1));
    if (!script_.methodOf(reduce).starts_with("reduce") || callback.has(js::kAsyncMark) || !isAddable() ||
        &script_.declarationOf(*copy_.source) != &parameterOf(callback, 0) ||
        !start.is(copy_.isList ? Syntax::Array : Syntax::Object) || isReadOnly(script_, argumentOf(reduce, 1)) ||
        isReadOnly(script_, reduce[Field::TypeArguments]) || isReadOnly(script_, *parametersOf(callback)[0])) {
      return {};
    }
    // Whatever a turn returns is changed by the next.
    const Nodes results = script_.resultsOf(callback);
    const auto isOwn = [&](const Node* result) {
      return isSamePlace(script_, *result, *copy_.source) ||
             isSamePlace(script_, *copyAt(script_, *result).source, *copy_.source) || result->is(start.type) ||
             (globalCalled(script_, *result) == "Object.assign" &&
              isSamePlace(script_, argumentOf(*result, 0), *copy_.source));
    };
    if (std::ranges::count(results, copy_.node) == 0 || !std::ranges::all_of(results, isOwn)) return {};
    for (const Node* use : usesOf(script_, *copy_.source)) {
      const bool isResult = std::ranges::count(results, use) > 0;
      if (isAssigned(script_, *use) || (!isResult && isWatched(script_, *use, copy_))) return {};
      const Node& reader = script_.functionOf(*use);
      if (&reader != &callback && loopsAround(script_, *use).size() <= loopsAround(script_, *copy_.node).size())
        return {};
    }
    return (copy_.isList ? pushAndReturn() : assignInPlace()) ? Proposal(draft_) : Proposal();
  }

 private:
  // Each piece is now worked out after the one before has been added.
  [[nodiscard]] bool isAddable() const {
    const auto isAccessor = [](const Node* part) {
      return part->is(Syntax::Method) && part->has(js::kGetMark | js::kSetMark);
    };
    const auto reads = [&](const Node* part) { return mentions(script_, *part, *copy_.source); };
    const auto changes = [&](const Node* use) {
      return contains(*copy_.node, *use) && useOf(script_, *use) != Use::Reads;
    };
    if (std::ranges::any_of(copy_.added, isAccessor) || std::ranges::any_of(usesOf(script_, *copy_.source), changes)) {
      return false;
    }
    if (!copy_.isList) return true;
    const bool isCall = copy_.node->is(Syntax::Call);
    if (isCall && std::ranges::any_of(copy_.added, [](const Node* part) { return part->is(Syntax::Spread); }))
      return false;
    return (!isCall && std::ranges::none_of(copy_.added, [](auto* part) { return part->is(Syntax::Spread); })) ||
           std::ranges::none_of(copy_.added, reads);
  }

  // Whether every comment in `code` is inside one of the pieces.
  [[nodiscard]] bool keepsComments(const Node& code) const {
    uint32_t from = code.span.begin;
    for (const Node* part : copy_.added) {
      if (script_.hasComment({from, part->span.begin})) return false;
      from = part->span.end;
    }
    return !script_.hasComment({from, code.span.end});
  }

  // A spread in a call would overflow the stack for a long list, so such a piece gets a loop.
  [[nodiscard]] Lines pushes() const {
    Lines lines;
    std::vector<std::string_view> items;
    const auto flush = [&] {
      if (!items.empty()) lines.push_back(fmt::format("{}.push({});", name_, fmt::join(items, ", ")));
      items.clear();
    };
    const bool isCall = copy_.node->is(Syntax::Call);
    for (const Node* part : copy_.added) {
      const Node& value = uncast(*part);
      const bool isOne = isCall ? value.is(Syntax::Object) || isText(script_, value) : !part->is(Syntax::Spread);
      if (isOne ||
          (isCall && part->is(Syntax::Array) && part->at(0) && !part->at(1) && !part->at(0).is(Syntax::Spread))) {
        items.push_back(script_.text(isOne ? *part : part->at(0)));
        continue;
      }
      flush();
      std::string many(script_.text(isCall ? *part : part->at(0)));
      if (isCall && !isArray(script_, value)) many = fmt::format("[{}].flat()", many);
      std::vector<std::string> taken;
      const std::string item = writer_.local("item", *copy_.node, taken);
      lines.push_back(fmt::format("for (const {0} of {1}) {2}.push({0});", item, many, name_));
    }
    flush();
    return lines;
  }

  bool pushAndReturn() {
    const Node& site = siteOf(script_, *copy_.node);
    const Node& value = uncast(site.is(Syntax::Return) ? site.at(0) : site);
    Lines lines = pushes();
    if (value.is(Syntax::Ternary)) {
      const bool isFirst = &uncast(value[Field::Consequence]) == copy_.node;
      const Node& other = value[isFirst ? Field::Alternative : Field::Consequence];
      if (!isSamePlace(script_, other, *copy_.source)) return false;
      if (!isFirst && &uncast(value[Field::Alternative]) != copy_.node) return false;
      const Node& test = value[Field::Condition];
      const bool isTight = test.is(Syntax::Call) || test.is(Syntax::Parentheses) || !pathOf(script_, test).empty();
      const std::string_view code = script_.text(test);
      Lines guarded{isFirst   ? fmt::format("if ({}) {{", code)
                    : isTight ? fmt::format("if (!{}) {{", code)
                              : fmt::format("if (!({})) {{", code)};
      nest(guarded, lines);
      guarded.emplace_back("}");
      lines = std::move(guarded);
    } else if (&value != copy_.node) {
      return false;
    }
    if (!keepsComments(site)) return false;
    lines.push_back(fmt::format("return {};", name_));
    writer_.rewrite(draft_, site, lines);
    return true;
  }

  bool assignInPlace() {
    const Node& node = *copy_.node;
    const Node& first = *copy_.added[0];
    if (script_.lookUp("Object", node) || script_.hasComment({node.span.begin, copy_.source->span.end})) return false;
    const bool isFixedKey = std::ranges::all_of(copy_.added, [&](const Node* part) {
      return (part->is(Syntax::Identifier) || part->at(0).is(Syntax::PropertyName)) &&
             !script_.text(*part).starts_with("__proto__");
    });
    if (node.is(Syntax::Call)) {
      draft_.replace({argumentOf(node, 0).span.begin, argumentOf(node, 1).span.begin}, "");
      return true;
    }
    if (!isFixedKey) draft_.doubt("a key named `__proto__` now sets the prototype");
    const Node& around = script_.parent(node);
    const bool dropsParentheses =
        around.is(Syntax::Parentheses) && around.field == Field::Body && !script_.hasComment(around.span);
    const Span whole = dropsParentheses ? around.span : node.span;
    if (copy_.added.size() == 1 && first.is(Syntax::Spread) && keepsComments(node)) {
      draft_.replace(whole, fmt::format("Object.assign({}, {})", name_, script_.text(first.at(0))));
      return true;
    }
    const uint32_t comma = script_.tokenAt(node.at(0).span.end);
    if (script_.hasComment({node.at(0).span.end, comma})) return false;
    draft_.replace({whole.begin, comma + 1}, fmt::format("Object.assign({}, {{", name_));
    draft_.replace({node.span.end, whole.end}, ")");
    return true;
  }

  const Script& script_;
  Writer& writer_;
  const Copy& copy_;
  std::string_view name_;
  Draft draft_;
};

// `const next = {...all};` in a `reduce` that goes on to change and return `next`, and never looks at `all` again.
Proposal dropCopy(const Subject& subject) {
  const Script& script = subject.script;
  const Node& copy = subject.node().is(Syntax::Spread) ? script.parent(subject.node()) : subject.node();
  const Node& all = copy.at(0).at(0);
  const Node& next = script.parent(copy)[Field::Name];
  const Node& callback = script.functionOf(copy);
  const Node& reduce = script.parent(script.userOf(callback));
  if (!copy.at(0).is(Syntax::Spread) || copy.at(1) || !next.is(Syntax::Identifier) || script.hasComment(copy.span) ||
      !script.methodOf(reduce).starts_with("reduce") || callback.has(js::kAsyncMark) ||
      !uncast(argumentOf(reduce, 1)).is(copy.type) || isReadOnly(script, reduce) || !all.is(Syntax::Identifier) ||
      &script.declarationOf(all) != &parameterOf(callback, 0) || usesOf(script, all).size() != 1 ||
      &script.scopeOf(next) != &callback[Field::Body]) {
    return {};
  }
  const Nodes results = script.resultsOf(callback);
  const auto isNext = [&](const Node* result) { return isSamePlace(script, *result, next); };
  const auto staysHere = [&](const Node* use) {
    const Use kind = useOf(script, *use);
    return &script.functionOf(*use) == &callback &&
           (kind == Use::Reads || kind == Use::Changes || std::ranges::count(results, use) > 0);
  };
  if (!std::ranges::all_of(results, isNext) || !std::ranges::all_of(usesOf(script, next), staysHere)) return {};
  Draft draft{.message = fmt::format("change `{}` in place", script.text(all))};
  draft.replace(copy.span, std::string(script.text(all)));
  return draft;
}

}  // namespace

Proposal accumulateInPlace(const Subject& subject) {
  const Copy copy = copyOf(subject);
  if (!*copy.node) return dropCopy(subject);
  const Node& user = subject.script.userOf(*copy.node);
  Adder adder(subject, copy);
  return user.is(Syntax::Assignment) ? adder.inAssignment(user) : adder.inReduce();
}

}  // namespace stallcheck::fix
