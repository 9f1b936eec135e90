#include "fix/stability.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "fix/values.h"
#include "fix/words.h"

namespace stallcheck::fix {
namespace {

class Watch {
 public:
  Watch(const Script& script, const Node& site, const Node& list) : script_(script), site_(site), list_(uncast(list)) {
    waits_ = std::ranges::any_of(subtree(site), [](const Node& node) {
      return node.is(Syntax::Await) || node.is(Syntax::Yield) || node.has(js::kAwaitMark);
    });
    for (Nodes pending{&site}; !pending.empty();) {
      const Node* code = pending.back();
      pending.pop_back();
      if (!running_.insert(code).second) continue;
      std::ranges::copy(script.functionsUsedIn(*code), std::back_inserter(pending));
    }
  }

  std::optional<Stability> judge(const Nodes& keys, const Node& item) {
    if (!isPure(script_, list_) || !holdsStill(list_, list_)) return {};
    for (const Node* key : keys) {
      if (!holdsStill(*key, item)) return {};
    }
    if (writesProperty()) return {};
    const auto escapes = [&](const Node* use) { return useOf(script_, *use) == Use::Escapes; };
    const Node& owner = script_.functionOf(declaratorOf(script_, list_));
    const bool isPrivate =
        keys.empty() && list_.is(Syntax::Identifier) && isNew(script_, list_) &&
        std::ranges::none_of(usesOf(script_, list_), escapes) &&
        !script_.parent(script_.parent(declaratorOf(script_, list_))).is(Syntax::Export) &&
        std::ranges::all_of(usesOf(script_, list_), [&](const Node* use) {
          return useOf(script_, *use) == Use::Reads || contains(site_, *use) || &script_.functionOf(*use) == &owner;
        });
    const auto isUnknown = [&](const Node& node) { return hasUnknownEffect(node); };
    return Stability{pushes_, isPrivate || (!waits_ && std::ranges::none_of(subtree(site_), isUnknown))};
  }

 private:
  [[nodiscard]] bool runs(const Node& node) const {
    const Node* outer = &node;
    while (*outer && !running_.contains(outer)) outer = &script_.parent(*outer);
    return static_cast<bool>(*outer);
  }

  // While the statement waits, any other function may run, and so may the code after a callback that was left waiting.
  [[nodiscard]] bool mayRunMeanwhile(const Node& node) const {
    const Node& function = script_.functionOf(node);
    if (!waits_ || &function == &script_.root() || script_.text(function[Field::Name]) == "constructor") return false;
    if (contains(function, site_)) {
      const bool isOwn = contains(function, script_.declarationOf(rootOf(list_)));
      return !isOwn || (&node > &site_ && &script_.functionOf(list_) != &script_.functionOf(site_));
    }
    // A loop of the same function that came before is over.
    return &node > &site_ || loopsAround(script_, node).empty() || !contains(script_.functionOf(site_), node);
  }

  // Of every place that `code` reads, apart from what is declared in `own`.
  bool holdsStill(const Node& code, const Node& own) {
    for (const Node& node : subtree(code)) {
      if (node.is(Syntax::Member)) properties_.insert(script_.propertyOf(node));
      // Each scan made its own objects, and an index would share them.
      if (node.is(Syntax::Object) || node.is(Syntax::Function)) return false;
      const Node& declaration = script_.declarationOf(rootOf(node));
      if (&uncast(node) != &node || pathOf(script_, node).empty() || script_.isInType(node)) continue;
      if (contains(own, declaration) || node.field == Field::Function) continue;
      if (!isThere(rootOf(node), declaration) || !isLeftAlone(node, &node == &list_)) return false;
    }
    for (const Node& node : subtree(&own == &list_ ? code : own)) {
      const bool isKey = script_.parent(node).is(Syntax::ObjectPattern) || node.field == Field::Key;
      if (isKey) properties_.insert(script_.text(node));
    }
    return &own != &list_ || std::ranges::all_of(aliases(), [&](const Node* alias) { return isUnchanged(*alias); });
  }

  [[nodiscard]] bool isThere(const Node& root, const Node& declaration) const {
    if (root.is(Syntax::This)) {
      for (const Node* outer = &root; contains(site_, *outer); outer = &script_.parent(*outer)) {
        if (outer->is(Syntax::Function)) return false;
      }
      return true;
    }
    return !contains(site_, declaration) &&
           (!declaration || &declaration < &site_ || &script_.functionOf(declaration) != &script_.functionOf(site_));
  }

  // Other names for the list: the place that it was taken from, and variables that were given it.
  [[nodiscard]] Nodes aliases() const {
    Nodes found;
    const Node& source = uncast(declaratorOf(script_, list_)[Field::Value]);
    if (!pathOf(script_, source).empty()) found.push_back(&source);
    for (const Node* use : pathOf(script_, list_).empty() ? Nodes{} : usesOf(script_, list_)) {
      const Node& user = script_.userOf(*use);
      const Node& name = user.is(Syntax::Declarator) ? user[Field::Name] : user[Field::Left];
      const bool isGiven = user.is(Syntax::Declarator) || user.is(Syntax::Assignment);
      if (isGiven && &uncast(name) != use && !pathOf(script_, name).empty()) found.push_back(&uncast(name));
    }
    return found;
  }

  // Giving an alias another value does nothing to the list.
  [[nodiscard]] bool isUnchanged(const Node& alias) const {
    return std::ranges::none_of(usesOf(script_, alias), [&](const Node* use) {
      const Use kind = useOf(script_, *use);
      if (kind == Use::Escapes) return contains(site_, *use) && script_.userOf(*use).is(Syntax::Arguments);
      return kind == Use::Changes && (runs(*use) || mayRunMeanwhile(*use));
    });
  }

  bool isLeftAlone(const Node& path, bool mayGrow) {
    // Of `a` in `a.list`, which may be changed in other ways.
    const Node& user = script_.userOf(path);
    const bool isOwner = isAccess(user) && !script_.callOn(path) && script_.wrapped(path).field == Field::Object &&
                         contains(list_, user);
    for (const Node* use : usesOf(script_, path)) {
      if (contains(site_, *use) && (isGuard(*use) || (isOwner && isDiscriminated(*use)))) return false;
      const Use kind = useOf(script_, *use);
      if (kind == Use::Reads || (isOwner && kind != Use::Assigns)) continue;
      if (mayGrow && contains(site_, *use) && notePush(*use)) continue;
      // A variable that is given the list is watched as an alias.
      const Node& taker = script_.userOf(*use);
      if (&path == &list_ && kind == Use::Escapes && script_.operatorOf(taker) == "=" &&
          taker.at(0).is(Syntax::Identifier)) {
        continue;
      }
      if (runs(*use) && (kind != Use::Escapes || contains(site_, *use))) return false;
      if (kind != Use::Escapes && mayRunMeanwhile(*use)) return false;
    }
    return true;
  }

  // A test in the loop may be all that keeps the scan from a value that is no list.
  [[nodiscard]] bool isGuard(const Node& use) const {
    const Node& user = script_.userOf(use);
    if (user.is(Syntax::Arguments)) return globalCalled(script_, script_.parent(user)) == "Array.isArray";
    if (user.op == Op::TypeOf || user.op == Op::InstanceOf) return true;
    if (!script_.isTypeScript() || contains(list_, use)) return false;
    // The compiler would miss the narrowing.
    return isTested(script_, use) || user.is(Syntax::Binary) ||
           (script_.isOptional(user) && !script_.isOptional(script_.userOf(list_)));
  }

  // `owner.kind === "some"` may be what tells the compiler that `owner.list` exists.
  [[nodiscard]] bool isDiscriminated(const Node& owner) const {
    const Node& member = script_.userOf(owner);
    const Node& test = script_.userOf(member);
    const bool isCompared = test.is(Syntax::Switch) || (test.is(Syntax::Binary) && test[Syntax::String]);
    return script_.isTypeScript() && isAccess(member) && isCompared && !contains(list_, owner);
  }

  bool notePush(const Node& use) {
    const Node& call = script_.callOn(use);
    const Node& statement = statementOf(script_, call);
    const Nodes items = argumentsOf(call);
    if (script_.methodOf(call) != "push" || !statement || items.size() != 1 || items[0]->is(Syntax::Spread))
      return false;
    pushes_.push_back(&statement);
    return true;
  }

  [[nodiscard]] bool writesProperty() const {
    return std::ranges::any_of(properties_, [&](std::string_view property) {
      return std::ranges::any_of(script_.named(property), [&](const Node* node) {
        return node->is(Syntax::Member) && runs(*node) && isAssigned(script_, *node);
      });
    });
  }

  [[nodiscard]] bool hasUnknownEffect(const Node& node) const {
    if (node.is(Syntax::Subscript) && isAssigned(script_, node)) return !isBeside(node.at(0));
    if (!node.is(Syntax::Call) && !node.is(Syntax::New)) return false;
    const std::string_view method = script_.methodOf(node);
    if (words().changing.contains(method)) {
      return !isBeside(receiverOf(node)) && !isSamePlace(script_, receiverOf(node), list_);
    }
    const std::string global = globalCalled(script_, node);
    if (global == "Object.assign") return !isBeside(argumentOf(node, 0));
    return !isPureCall(script_, node) && !words().harmless.contains(global) && !isCollecting(node);
  }

  [[nodiscard]] bool isCollecting(const Node& call) const {
    const Node& made = uncast(declaratorOf(script_, receiverOf(call))[Field::Value]);
    return words().collecting.contains(script_.methodOf(call)) && isAmong(globalCalled(script_, made), "Map Set");
  }

  // Certainly another object than the list.
  [[nodiscard]] bool isBeside(const Node& target) const {
    const Node& source = declaratorOf(script_, list_)[Field::Value];
    return isNew(script_, target) && !(source && !pathOf(script_, target).empty() && mentions(script_, source, target));
  }

  const Script& script_;
  const Node& site_;
  const Node& list_;
  std::unordered_set<const Node*> running_;  // the statement, and the file's functions that it may call
  bool waits_ = false;
  std::set<std::string_view> properties_;  // that the list and the keys are read through
  Nodes pushes_;
};

}  // namespace

std::optional<Stability> stabilityAt(const Script& script, const Node& site, const Node& list, const Nodes& keys,
                                     const Node& item) {
  return Watch(script, site, list).judge(keys, item);
}

}  // namespace stallcheck::fix
