// Inheritance, fields and decorators as compilers write them for older targets.
#include <cctype>
#include <string>

#include "js/lowering.h"

namespace stallcheck::js {
namespace {

// tsc keeps `#name` of class `Owner` in a WeakMap called `_Owner_name`. Gives where the name starts, or 0.
size_t afterClassPrefix(std::string_view store) {
  if (store.size() < 4 || store[0] != '_' || std::isupper(static_cast<unsigned char>(store[1])) == 0) return 0;
  return store.find('_', 1) + 1;
}

}  // namespace

Ref Lowering::inherits(const Node& node) {
  const Span span = node.span;
  const uint32_t prototype = out_.intern("prototype");
  const Ref callee = member(span, global(span, "Object"), out_.intern("setPrototypeOf"));
  return add(Kind::Call, span,
             {callee, member(span, expression(node[Field::Arguments].at(0)), prototype),
              member(span, expression(node[Field::Arguments].at(1)), prototype)});
}

// _createClass(A, [{ key: "method", value: function () {} }], [the same for statics])
Ref Lowering::createClass(const Node& node) {
  const Node& owner = node[Field::Arguments].at(0);
  if (!owner.is(Syntax::Identifier)) return expression(owner);
  for (const bool isStatic : {false, true}) {
    for (const Node& entry : node[Field::Arguments].at(isStatic ? 2 : 1)) {
      const Node& key = entryOf(entry, "key");
      const Name name{literalText(key), false};
      Ref holder = identifier(owner);
      if (!isStatic) holder = member(owner.span, holder, out_.intern("prototype"));
      if (const Node& value = entryOf(entry, "value")) {
        const Ref place = index(key.span, holder, key);
        emit(assign(entry.span, place, expression(value, name)));
        continue;
      }
      const Ref callee = member(entry.span, global(entry.span, "Object"), out_.intern("defineProperty"));
      emit(add(Kind::Call, entry.span, {callee, holder, expression(key.size == 1 ? key : kAbsent), expression(entry)}));
    }
  }
  return identifier(owner);
}

// _defineProperty(object, key, value), which gives the object.
Ref Lowering::defineField(const Node& node) {
  const Span span = node.span;
  const Node& arguments = node[Field::Arguments];
  const Ref owner = expression(arguments.at(0));
  const Node& key = arguments.at(1);
  const Name name{literalText(key), false};
  if (out_[owner].kind == Kind::Object) {
    out_.append(owner, name.text == kNone
                           ? add(Kind::Computed, span, {expression(key), expression(arguments.at(2))})
                           : out_.add(Kind::Property, span, name.text, {expression(arguments.at(2), name)}));
    return owner;
  }
  if (!arguments.at(2) || text(arguments.at(2)) == "void 0") return add(Kind::Null, span);
  const Ref place = index(key.span, owner, key);
  return assign(span, place, expression(arguments.at(2), name));
}

Ref Lowering::privateField(Span span, const Node& object, const Node& store) {
  std::string_view name = store.is(Syntax::Identifier) ? text(store) : "";
  name.remove_prefix(std::max<size_t>(afterClassPrefix(name), name.starts_with('_') ? 1 : 0));
  const Ref owner = expression(object);
  return member(span, owner, out_.intern(std::string("#").append(name)));
}

// __classPrivateFieldGet(object, store, kind, extra): extra is a method, a getter, or the box of a static field.
Ref Lowering::privateGet(const Node& node) {
  const Node& arguments = node[Field::Arguments];
  const Node& extra = arguments.last();
  if (!arguments.at(2) || extra.is(Syntax::String)) return privateField(node.span, arguments.at(0), arguments.at(1));
  const std::string_view kind = quoted(arguments.at(2));
  if (kind == "f") return member(node.span, expression(extra), out_.intern("value"));
  if (kind != "a") return expression(extra);
  const Ref callee = member(node.span, expression(extra), out_.intern("call"));
  return add(Kind::Call, node.span, {callee, expression(arguments.at(0))});
}

// __classPrivateFieldSet(object, store, value, kind, extra)
Ref Lowering::privateSet(const Node& node) {
  const Span span = node.span;
  const Node& arguments = node[Field::Arguments];
  const Node& extra = arguments.at(4);
  if (!arguments.at(2)) return add(Kind::Null, span);
  if (quoted(arguments.at(3)) == "a") {
    const Ref callee = member(span, expression(extra), out_.intern("call"));
    return add(Kind::Call, span, {callee, expression(arguments.at(0)), expression(arguments.at(2))});
  }
  const Ref place = extra ? member(span, expression(extra), out_.intern("value"))
                          : privateField(span, arguments.at(0), arguments.at(1));
  return assign(span, place, expression(arguments.at(2), {out_[place].value, false}));
}

// _Owner_name.set(this, value), and _Owner_instances.add(this) for a class with private methods.
Ref Lowering::tryPrivateInitialiser(const Node& node) {
  const Node& callee = node[Field::Function];
  const Node& store = callee[Field::Object];
  const Node& self = node[Field::Arguments].at(0);
  if (!self.is(Syntax::This) || !store.is(Syntax::Identifier) || afterClassPrefix(text(store)) == 0) return kNone;
  if (isMember(callee, "add")) return add(Kind::Null, node.span);
  if (!isMember(callee, "set")) return kNone;
  const Ref place = privateField(store.span, self, store);
  return assign(node.span, place, expression(node[Field::Arguments].at(1), {out_[place].value, false}));
}

// __decorate([decorators], A) gives the class; __decorate([decorators], A.prototype, "member", null) gives nothing.
Ref Lowering::tryDecorate(const Node& node) {
  const Node& arguments = node[Field::Arguments];
  const Node& holder = arguments.at(1);
  const Node& owner = isMember(holder, "prototype") ? holder[Field::Object] : holder;
  if (!arguments.at(0).is(Syntax::Array) || !outermostName(owner).is(Syntax::Identifier)) return kNone;
  const Node& key = arguments.at(2);
  const uint32_t name = !key ? kNone : key.is(Syntax::String) ? literalText(key) : intern(key);
  for (const Node& entry : arguments.at(0)) {
    const Helper helper = helperOf(entry);
    if (helper == Helper::Metadata) {
      metadata(entry, owner, name);
      continue;
    }
    const Node& position = helper == Helper::DecorateParameter ? entry[Field::Arguments].at(0) : kAbsent;
    const Ref decorator = expression(position ? entry[Field::Arguments].at(1) : entry);
    decorate(entry.span, decorator, expression(owner), name, smallNumber(position));
  }
  return key ? add(Kind::Null, node.span) : expression(owner);
}

// __metadata("design:paramtypes", [A, B]) and __metadata("design:type", A)
void Lowering::metadata(const Node& node, const Node& owner, uint32_t memberName) {
  const std::string_view key = quoted(node[Field::Arguments].at(0));
  const Node& value = node[Field::Arguments].at(1);
  const Span span = node.span;
  if (key == "design:paramtypes") {
    uint32_t position = 0;
    for (const Node& entry : value) {
      const Ref annotation = reflectedType(entry);
      if (annotation != kNone) decorate(entry.span, annotation, expression(owner), memberName, position);
      ++position;
    }
  } else if (key == "design:type" && memberName != kNone) {
    const Ref annotation = reflectedType(value);
    if (annotation == kNone) return;
    const Ref place = member(span, member(span, expression(owner), out_.intern("prototype")), memberName);
    emit(assign(span, place, add(Kind::Typed, span, {add(Kind::Null, span), annotation})));
  }
}

Ref Lowering::reflectedType(const Node& node) {
  const Node* name = &node;
  if (node.is(Syntax::Ternary)) {
    // swc: `typeof A === "undefined" ? Object : A`; tsc: `typeof (_a = typeof A !== "undefined" && A) === … ? _a :
    // Object`
    const Node& guard = unwrapped(node[Field::Condition][Field::Left][Field::Argument]);
    name = guard.is(Syntax::Assignment) ? &guard[Field::Right][Field::Right] : &node[Field::Alternative];
  }
  if (!name->is(Syntax::Identifier) && !name->is(Syntax::Member)) return kNone;
  if (isGlobal(*name, "Object") || isGlobal(*name, "Function") || isGlobal(*name, "Promise")) return kNone;
  if (isGlobal(*name, "String")) return typeNode(Op::TextType, node.span);
  if (isGlobal(*name, "Array")) return typeNode(Op::ListType, node.span);
  if (isGlobal(*name, "Number") || isGlobal(*name, "Boolean")) return typeNode(Op::NumberType, node.span);
  return withOp(Op::NamedType, add(Kind::Type, node.span, {expression(*name)}));
}

}  // namespace stallcheck::js
