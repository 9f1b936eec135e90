// A search inside a loop becomes a look-up in a Set or Map that is built before the loop.
#include <fmt/format.h>

#include <algorithm>

#include "fix/kinds.h"
#include "fix/search.h"
#include "fix/stability.h"
#include "fix/values.h"

namespace stallcheck::fix {
namespace {

constexpr size_t kLongName = 36;

enum class Form : uint8_t {
  Members,    // a Set of the values or keys
  First,      // a Map to the first item with each key
  Positions,  // a Map to the position of that item
  Groups,     // a Map to all items with each key. The search stays, and runs on one group.
};

// What an `indexOf` or `findIndex` is compared with, when that only asks whether anything was found.
struct Presence {
  const Node* test = &kAbsent;
  bool isNegated = false;
};

Presence presenceTest(const Script& script, const Node& call) {
  const Node& user = script.userOf(call);
  if (script.hasComment(user.span)) return {};
  if (user.is(Syntax::Unary) && user.op == Op::BitXor && isTested(script, user)) return {&user, false};
  if (!user.is(Syntax::Binary) || script.wrapped(call).field != Field::Left) return {};
  const std::string test = fmt::format("{}{}", script.operatorOf(user), script.text(user[Field::Right]));
  if (isAmong(test, "!==-1 !=-1 >-1 >=0")) return {&user, false};
  return isAmong(test, "===-1 ==-1 <0 <=-1") ? Presence{&user, true} : Presence{};
}

class Indexer {
 public:
  Indexer(const Subject& subject, const Search& search, const Node& site, const Stability& stability)
      : subject_(subject),
        script_(subject.script),
        writer_(subject.writer),
        search_(search),
        list_(*search.list),
        site_(site),
        stability_(stability),
        isTyped_(script_.isTypeScript()),
        isKnown_(isArray(script_, list_)),
        isOptional_(script_.isInOptionalChain(*search.node)),
        // The loop may never have reached the search, and then it did not matter that the list was missing.
        mayBeMissing_(isOptional_ || (!isKnown_ && (!isTyped_ || list_.is(Syntax::NonNull)))) {
    if (isAmong(search.method, "indexOf findIndex")) presence_ = presenceTest(script_, *search.node);
  }

  Proposal propose() {
    const std::optional<Form> form = chooseForm();
    if (!form || !isWritable(*form)) return {};
    form_ = *form;
    std::vector<std::string> taken;
    const bool hasName = search_.item->is(Syntax::Identifier) && !mentions(script_, list_, *search_.item);
    item_ = hasName ? taken.emplace_back(script_.text(*search_.item))
                    : writer_.local(singular(nameFor(script_, list_)), *search_.node, taken);
    position_ = writer_.local("position", *search_.node, taken);
    key_ = writer_.local("key", *search_.node, taken);

    // Searches that need the same code share it.
    Draft draft;
    draft.group = fmt::format("{} {}", site_.span.begin, fmt::join(building(), "\n"));
    name_ = writer_.claim(wantedName(), site_, draft.group);
    if (grows() && *search_.item) {
      adder_ = writer_.claim(compound("index", singular(nameFor(script_, list_))), site_, draft.group + " adder");
    }
    draft.message = fmt::format("index {} in a {} before the loop", cited(script_.text(list_)),
                                form_ == Form::Members ? "Set" : "Map");
    if (!isKnown_ && !(subject_.scansArray && search_.node == &subject_.call())) {
      draft.doubt(fmt::format("{} must be an array", cited(script_.text(list_))));
    }
    if (!stability_.isCertain) {
      draft.doubt(fmt::format("what the loop calls or waits for must not change {}{}", cited(script_.text(list_)),
                              *search_.item ? " or its keys" : ""));
    }
    if (std::ranges::any_of(search_.keys, [](const Node* key) { return hasCall(*key); }) && !isTyped_) {
      draft.doubt("the key is now worked out for every item");
    }
    replaceSearch(draft);
    for (const Node* push : stability_.pushes) writer_.surround(draft, *push, {}, afterPush(*push));
    writer_.surround(draft, site_, building());
    return draft;
  }

 private:
  static bool hasCall(const Node& code) {
    return std::ranges::any_of(subtree(code), [](const Node& node) { return node.is(Syntax::Call); });
  }

  [[nodiscard]] bool grows() const { return !stability_.pushes.empty(); }

  [[nodiscard]] std::optional<Form> chooseForm() const {
    const bool isPosition = isAmong(search_.method, "indexOf findIndex") && !*presence_.test;
    const bool isSimple = search_.isWholeTest && !(grows() && *search_.item);
    if (isPosition) return isSimple && !grows() ? std::optional(Form::Positions) : std::nullopt;
    if (isSimple && isAmong(search_.method, "includes indexOf some findIndex")) return Form::Members;
    return isSimple && search_.method == "find" ? Form::First : Form::Groups;
  }

  [[nodiscard]] bool isWritable(Form form) const {
    const Node& user = script_.userOf(*search_.node);
    if (isText(script_, list_)) return false;
    if (script_.hasComment(list_.span) || (!*search_.item && script_.hasComment(search_.node->span))) return false;
    if (isOptional_) {
      // A missing list gave undefined, and skipped the rest of the chain.
      const bool isChained = isAccess(user) && !script_.isOptional(user);
      const bool isSame =
          search_.method == "find" || (isAmong(search_.method, "includes some") && isTested(script_, *search_.node));
      if (isChained || !isSame || grows()) return false;
    }
    if (grows() && !*search_.item) {
      const auto isRepeatable = [&](const Node* push) { return isPure(script_, pushed(*push)) && !makesObject(*push); };
      if (!std::ranges::all_of(stability_.pushes, isRepeatable)) return false;
    }
    if (!isTyped_) return true;
    // The type of `[]` is not yet known before the loop that fills it.
    const Node& declarator = declaratorOf(script_, list_);
    if (grows() && script_.text(declarator[Field::Value]) == "[]" && !declarator[Field::Type]) return false;
    // `typeof` takes only a name and its members.
    const std::string path = pathOf(script_, list_);
    return form != Form::Groups || (!path.empty() && path.find_first_of("[#") == std::string::npos && !isOptional_ &&
                                    &unwrapped(list_) == &uncast(list_) && path == script_.text(list_));
  }

  static const Node& pushed(const Node& push) { return argumentOf(uncast(push.at(0)), 0); }

  [[nodiscard]] bool makesObject(const Node& push) const {
    const Node& value = pushed(push);
    return pathOf(script_, value).empty() && !isText(script_, value);
  }

  [[nodiscard]] std::string wantedName() const {
    const std::string list = nameFor(script_, list_);
    std::string key;
    for (const Node* part : search_.keys) {
      const Node& holder = script_.parent(script_.declarationOf(uncast(*part)));
      const std::string name =
          holder.is(Syntax::Pair) ? std::string(script_.text(holder.at(0))) : nameFor(script_, *part);
      if (&script_.declarationOf(uncast(*part)) != search_.item) key = compound(key.empty() ? "" : key + "And", name);
    }
    if (form_ == Form::Positions) return compound(singular(list), "positions");
    if (form_ == Form::Members) return key.empty() ? list + "Set" : singular(list) + plural(key);
    if (list.size() + key.size() > kLongName) return "by" + key;
    return list + "By" + (key.empty() ? "Value" : key);
  }

  // Several keys are joined into one text. The test that stays tells apart what that confuses.
  static std::string joinedKey(const std::vector<std::string>& parts) {
    return parts.size() == 1 ? parts[0] : fmt::format("`${{{}}}`", fmt::join(parts, "} ${"));
  }

  [[nodiscard]] std::string key() const {
    std::vector<std::string> parts;
    for (const Node* part : search_.keys) parts.push_back(keyCode(script_, search_, *part, item_, !isTyped_));
    return parts.empty() ? item_ : joinedKey(parts);
  }

  [[nodiscard]] std::string probe() const {
    std::vector<std::string> parts;
    for (const Node* part : search_.probes) {
      // A key's probe was not evaluated for an empty list.
      const bool isLenient = *search_.item && !isTyped_;
      parts.push_back(isLenient ? lenientCode(script_, *part) : std::string(script_.text(*part)));
    }
    return joinedKey(parts);
  }

  [[nodiscard]] std::string parameter() const {
    const Node& holder = script_.parent(*search_.item);
    return item_ + std::string(holder.is(Syntax::Parameter) ? script_.text(holder[Field::Type]) : "");
  }

  // The list, as a receiver and as a whole.
  [[nodiscard]] std::string source() const {
    if (!mayBeMissing_) return std::string(script_.text(list_));
    const Node& chain = list_.is(Syntax::NonNull) ? list_.at(0) : list_;
    return isTyped_ ? std::string(script_.text(chain)) : lenientCode(script_, chain);
  }
  [[nodiscard]] std::string receiver() const { return source() + (mayBeMissing_ ? "?" : ""); }
  [[nodiscard]] std::string orEmpty() const { return source() + (mayBeMissing_ ? " ?? []" : ""); }
  [[nodiscard]] std::string iterable() const { return mayBeMissing_ ? "(" + orEmpty() + ")" : source(); }

  // `===` never matches NaN, but a Set or Map does.
  [[nodiscard]] bool dropsNaN() const {
    if (form_ == Form::Groups || search_.method == "includes") return false;
    return !isText(script_, *search_.probes[0]) && (search_.keys.empty() || !isText(script_, *search_.keys[0]));
  }

  [[nodiscard]] bool skipsHoles() const { return isAmong(search_.method, "indexOf some filter forEach"); }

  [[nodiscard]] std::string typed(std::string_view arguments) const {
    return isTyped_ ? fmt::format("<{}>", arguments) : "";
  }

  [[nodiscard]] Lines forEachItem(const Lines& body, bool withPosition) const {
    Lines lines;
    const bool isLoop = !skipsHoles() && !withPosition;
    if (isLoop) {
      lines.push_back(fmt::format("for (const {} of {}) {{", item_, orEmpty()));
    } else {
      const std::string all = skipsHoles() ? receiver() : fmt::format("Array.from({})", orEmpty());
      const std::string position = withPosition ? ", " + position_ + (isTyped_ ? ": number" : "") : "";
      lines.push_back(fmt::format("{}.forEach(({}{}) => {{", all, parameter(), position));
      // Without a semicolon before it, a bracket would continue the line above.
      if (all.starts_with('(') || all.starts_with('[')) lines[0].insert(0, "void ");
    }
    nest(lines, body);
    lines.emplace_back(isLoop ? "}" : "});");
    return lines;
  }

  [[nodiscard]] Lines buildMembers() const {
    const std::string made =
        fmt::format("const {} = new Set{}", name_, dropsNaN() || *search_.item ? typed("unknown") : "");
    const bool isExact =
        search_.method == "includes" || hasNoHoles(script_, list_) || isText(script_, *search_.probes[0]);
    if (isExact && !*search_.item) return {fmt::format("{}({});", made, source())};
    if (isExact) return {fmt::format("{}({}.map(({}) => {}));", made, receiver(), parameter(), key())};
    Lines lines{made + "();"};
    const Lines loop = forEachItem({fmt::format("{}.add({});", name_, key())}, false);
    lines.insert(lines.end(), loop.begin(), loop.end());
    return lines;
  }

  [[nodiscard]] Lines buildGroups() const {
    const std::string type = fmt::format("(typeof {})[number]", script_.text(list_));
    Lines lines{fmt::format("const {} = new Map{}();", name_, typed("unknown, " + type + "[]"))};
    Lines body;
    std::string key = this->key();
    if (search_.keys.size() > 1 || hasCall(*search_.keys[0])) {
      body.push_back(fmt::format("const {} = {};", key_, key));
      key = key_;
    }
    body.push_back(fmt::format("if (!{0}.has({1})) {0}.set({1}, []);", name_, key));
    body.push_back(fmt::format("{}.get({}){}.push({});", name_, key, isTyped_ ? "?" : "", item_));
    if (!grows()) {
      const Lines loop = forEachItem(body, false);
      lines.insert(lines.end(), loop.begin(), loop.end());
      return lines;
    }
    lines.push_back(fmt::format("const {} = ({}{}) => {{", adder_, item_, isTyped_ ? ": " + type : ""));
    nest(lines, body);
    lines.emplace_back("};");
    lines.push_back(fmt::format("{}.forEach({});", receiver(), adder_));
    return lines;
  }

  [[nodiscard]] Lines building() const {
    Lines lines;
    if (form_ == Form::Members) lines = buildMembers();
    if (form_ == Form::Groups) lines = buildGroups();
    if (form_ == Form::First) {
      // Reversed, so that the first item with a key wins.
      lines = {fmt::format("const {} = new Map([...{}].reverse().map(({}) => [{}{}, {}]));", name_, iterable(), item_,
                           key(), isTyped_ ? " as unknown" : "", item_)};
    }
    if (form_ == Form::Positions) {
      lines = forEachItem({fmt::format("if (!{0}.has({1})) {0}.set({1}, {2});", name_, key(), position_)}, true);
      lines.insert(lines.begin(), fmt::format("const {} = new Map{}();", name_, typed("unknown, number")));
    }
    if (dropsNaN()) lines.push_back(name_ + ".delete(NaN);");
    return lines;
  }

  [[nodiscard]] Lines afterPush(const Node& push) const {
    if (*search_.item) return {fmt::format("{}.slice(-1).forEach({});", pathCode(push), adder_)};
    const std::string_view value = script_.text(pushed(push));
    const std::string add = fmt::format("{}.add({});", name_, value);
    return {dropsNaN() && !isText(script_, pushed(push)) ? fmt::format("if (!Number.isNaN({})) {}", value, add) : add};
  }

  [[nodiscard]] std::string_view pathCode(const Node& push) const {
    return script_.text(receiverOf(uncast(push.at(0))));
  }

  void replaceSearch(Draft& draft) const {
    const Node& node = *search_.node;
    const std::string found = fmt::format("{}.get({})", name_, probe());
    if (form_ == Form::Members) {
      const std::string has = fmt::format("{}{}.has({})", presence_.isNegated ? "!" : "", name_, probe());
      writer_.replace(draft, *presence_.test ? *presence_.test : node, has);
    } else if (form_ == Form::First) {
      writer_.replace(draft, node, found);
    } else if (form_ == Form::Positions) {
      writer_.replace(draft, node, fmt::format("({} ?? -1)", found));
    } else if (search_.method.empty()) {
      draft.replace(list_.span, found + " ?? []");
    } else {
      writer_.replace(draft, list_, fmt::format("({} ?? [])", found));
    }
  }

  const Subject& subject_;
  const Script& script_;
  Writer& writer_;
  const Search& search_;
  const Node& list_;
  const Node& site_;
  const Stability& stability_;
  bool isTyped_;
  bool isKnown_;  // to be an array
  bool isOptional_;
  bool mayBeMissing_;
  Presence presence_;
  Form form_ = Form::Members;
  std::string name_;   // of the index
  std::string adder_;  // of the function that adds an item to it
  std::string item_;
  std::string position_;
  std::string key_;
};

// Before the outermost loop in which the list holds still.
Proposal indexFor(const Subject& subject, const Search& search) {
  const Script& script = subject.script;
  const Node* site = &kAbsent;
  std::optional<Stability> best;
  for (const Node* loop : loopsAround(script, *search.node)) {
    const Node& candidate = siteOf(script, *loop);
    if (!candidate) break;
    std::optional<Stability> stability = stabilityAt(script, candidate, *search.list, search.keys, *search.item);
    if (!stability) break;
    site = &candidate;
    best = std::move(stability);
  }
  if (!best) return {};
  // A loop over one group would miss what is appended meanwhile.
  const auto isInside = [&](const Node* push) { return contains(*search.node, *push); };
  if (std::ranges::any_of(best->pushes, isInside)) return {};
  return Indexer(subject, search, *site, *best).propose();
}

}  // namespace

Proposal indexList(const Subject& subject) {
  const Script& script = subject.script;
  // The finding may be at any link of `users.map(…).includes(id)`.
  Nodes links{subject.node().is(Syntax::ForIn) ? &subject.node() : &subject.call()};
  while (script.callOn(*links.back())) links.push_back(&script.callOn(*links.back()));
  for (const Node* link = &uncast(receiverOf(*links[0])); link->is(Syntax::Call); link = &uncast(receiverOf(*link))) {
    links.push_back(link);
  }
  for (const Node* link : links) {
    const std::optional<Search> search = searchAt(script, *link);
    if (Proposal proposal = search ? indexFor(subject, *search) : Proposal()) return proposal;
  }
  return {};
}

// `list.filter((item, index) => list.indexOf(item) === index)`, and the same by a key.
Proposal rememberSeen(const Subject& subject) {
  const Script& script = subject.script;
  const std::optional<Search> search = searchAt(script, subject.call());
  if (!search || !search->isWholeTest || !isAmong(search->method, "indexOf findIndex")) return {};
  const Node& test = script.userOf(*search->node);
  const Node& callback = script.functionOf(test);
  const Node& filter = script.parent(script.userOf(callback));
  const Node& site = siteOf(script, filter);
  if (script.methodOf(filter) != "filter" || &uncast(soleResultOf(callback)) != &test || test.op != Op::Equal ||
      callback.has(js::kAsyncMark) || script.hasComment(callback.span) || !site || isLoopStatement(site)) {
    return {};
  }
  const auto isParameter = [&](const Node& node, uint32_t position) {
    return parameterOf(callback, position) && &script.declarationOf(uncast(node)) == &parameterOf(callback, position);
  };
  const Node& item = parameterOf(callback, 0);
  const Node& probe = *search->probes[0];
  const bool isOwnKey = *search->item
                            ? keyCode(script, *search, *search->keys[0], script.text(item), false) == script.text(probe)
                            : isParameter(probe, 0);
  if (!isOwnKey || !item.is(Syntax::Identifier) || !(isParameter(test.at(0), 1) || isParameter(test.at(1), 1)) ||
      !(isParameter(*search->list, 2) || isSamePlace(script, *search->list, receiverOf(filter)))) {
    return {};
  }

  const std::string seen = subject.writer.claim("seen", site);
  const std::string guard = isText(script, probe) ? "" : fmt::format("!Number.isNaN({}) && ", script.text(probe));
  Draft draft{.message = "remember in a Set what has been seen"};
  draft.replace(callback.span, fmt::format("({0}) => {1}!{2}.has({3}) && {2}.add({3})",
                                           script.text(*parametersOf(callback)[0]), guard, seen, script.text(probe)));
  subject.writer.surround(draft, site, {fmt::format("const {} = new Set();", seen)});
  return draft;
}

}  // namespace stallcheck::fix
