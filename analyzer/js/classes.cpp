#include "js/lowering.h"

namespace stallcheck::js {
namespace {

const Node& keyOf(const Node& member) {
  const Node& name = member[Field::Name];
  return name ? name : member[Field::Property];
}

bool initialisesInstance(const Node& member) {
  return member.is(Syntax::FieldDefinition) && !member.has(kStaticMark) && member[Field::Value];
}

bool isParameterProperty(const Node& parameter) {
  return parameter.is(Syntax::Parameter) && (parameter.has(kReadonlyMark) || parameter[Syntax::Modifier]);
}

}  // namespace

// `exporter` is the export statement around it, which holds the decorators written before `export`.
void Lowering::classDeclaration(const Node& node, const Node& exporter) {
  const Node& name = node[Field::Name];
  const uint32_t self = declared(name, Space::Value);
  emit(initialise(node.span, variable(name.span, self), classValue(node, intern(name), self)));
  classEpilogue(node, self);
  decorators(exporter, self, kNone);
}

Ref Lowering::classExpression(const Node& node, Name name, const Node& exporter) {
  const Node& own = node[Field::Name];
  const uint32_t ownText = own ? intern(own) : name.text;
  const Scopes::Open scope(scopes_);
  // The variable being declared can stand for the class in its body, but is not yet assigned when the epilogue runs.
  const bool borrowsName = name.declared && name.text == ownText;
  const uint32_t self = own && !borrowsName ? declareBoth(own) : hiddenVariable();
  const Ref value = classValue(node, ownText, self);
  const Override into(block_, add(Kind::Block, node.span));
  classEpilogue(node, self);
  decorators(exporter, self, kNone);
  const bool hasEpilogue = out_.firstChild(block_) != kNone;
  if (!hasEpilogue && !facts_[self].used) return value;
  const Ref declaration = initialise(node.span, variable(node.span, self), value);
  if (!hasEpilogue) return declaration;
  out_.prepend(block_, declaration);
  emit(variable(node.span, self));
  return block_;
}

Ref Lowering::classValue(const Node& node, uint32_t name, uint32_t self) {
  const Scopes::Open scope(scopes_);
  declareTypeParameters(node);
  const Node& heritage = node[Syntax::Heritage];
  const Node& first = heritage.at(0);
  const Node& base = first.is(Syntax::Extends) ? first[Field::Value] : first.is(Syntax::Implements) ? kAbsent : first;
  const Ref result = out_.add(Kind::Class, node.span, name, {expression(base)});
  appendTypes(heritage[Syntax::Implements], result);

  const Node& classBody = node[Field::Body];
  bool hasConstructor = false;
  bool hasInitialisers = false;
  for (const Node& child : classBody) {
    if (!hasConstructor && isConstructor(child)) {
      hasConstructor = true;
      constructor(child, classBody, result);
    } else {
      classMember(child, result, self);
    }
    hasInitialisers = hasInitialisers || initialisesInstance(child);
  }
  if (hasInitialisers && !hasConstructor) out_.append(result, defaultConstructor(classBody, static_cast<bool>(base)));
  return result;
}

bool Lowering::isConstructor(const Node& node) const {
  const Node& key = node[Field::Name];
  return node.is(Syntax::Method) && !node.has(kStaticMark) &&
         (text(key) == "constructor" || quoted(key) == "constructor");
}

void Lowering::constructor(const Node& node, const Node& classBody, Ref owner) {
  const uint32_t name = out_.intern("constructor");
  const Ref value = function(node, {.name = name, .flags = ir::kConstructor, .classBody = &classBody});
  out_.append(owner, out_.add(Kind::Property, node.span, name, {value}));
  for (const Node& child : node[Field::Parameters]) {
    const Ref annotation = isParameterProperty(child) ? type(child[Field::Type]) : kNone;
    if (annotation != kNone)
      out_.append(owner, out_.add(Kind::Property, child.span, intern(patternOf(child)), {annotation}));
  }
}

void Lowering::classMember(const Node& node, Ref owner, uint32_t self) {
  if (!node.is(Syntax::Method) && !node.is(Syntax::FieldDefinition)) return;
  const uint32_t name = memberName(node);
  Ref value = kNone;
  if (node.is(Syntax::Method)) {
    value = expression(node);
  } else if (node.has(kStaticMark) && node[Field::Value]) {
    const Override inStatic(frame_.thisVariable, self);
    value = typed(node.span, expression(node[Field::Value], {name, false}), node[Field::Type]);
  } else {
    value = type(node[Field::Type]);
  }
  if (value != kNone)
    out_.append(owner, withFlags(propertyFlags(node), out_.add(Kind::Property, node.span, name, {value})));
}

Ref Lowering::defaultConstructor(const Node& classBody, bool hasBase) {
  const Span span = classBody.span;
  const uint32_t name = out_.intern("constructor");
  const Override frame(frame_, {.function = out_.addFunction(name, ir::kConstructor)});
  const Ref result = out_.add(Kind::Function, span, frame_.function);
  const Ref block = fieldInitialisers(classBody);
  if (hasBase) {
    const uint32_t rest = hiddenVariable();
    const Span brace{span.begin, std::min(span.begin + 1, span.end)};
    out_.append(result, withFlags(ir::kRest, out_.add(Kind::Parameter, brace, rest)));
    out_.append(block,
                add(Kind::Call, brace, {add(Kind::Super, brace), add(Kind::Spread, brace, {variable(brace, rest)})}));
  }
  out_.append(result, block);
  return out_.add(Kind::Property, span, name, {result});
}

Ref Lowering::fieldInitialisers(const Node& classBody) {
  const Override into(block_, add(Kind::Block, classBody.span));
  for (const Node& field : classBody) {
    if (!initialisesInstance(field)) continue;
    const Node& key = keyOf(field);
    const Ref place = access(key.span, add(Kind::This, key.span), key);
    emit(assign(field.span, place, expression(field[Field::Value], {memberName(field), false})));
  }
  return block_;
}

void Lowering::parameterProperties(const Node& constructor) {
  for (const Node& child : constructor[Field::Parameters]) {
    const Node& name = patternOf(child);
    if (!isParameterProperty(child) || !name.is(Syntax::Identifier)) continue;
    emit(assign(child.span, member(name.span, add(Kind::This, name.span), intern(name)), identifier(name)));
  }
}

// What runs once the class exists: its static blocks and decorators.
void Lowering::classEpilogue(const Node& node, uint32_t self) {
  // The TypeScript grammar puts a method's decorators before it, and all others inside what they decorate.
  std::vector<const Node*> waiting;
  for (const Node& child : node[Field::Body]) {
    if (child.is(Syntax::Decorator)) {
      waiting.push_back(&child);
    } else if (child.is(Syntax::StaticBlock)) {
      const Override inStatic(frame_.thisVariable, self);
      statement(child[Field::Body]);
    } else if (child.is(Syntax::Error)) {
      statement(child);
    } else {
      const uint32_t name = isConstructor(child) ? kNone : memberName(child);
      for (const Node* decorator : std::exchange(waiting, {})) {
        decorate(decorator->span, expression(decorator->at(0)), variable(decorator->span, self), name, kNone);
      }
      decorators(child, self, name);
      uint32_t position = 0;
      for (const Node& parameter : child[Field::Parameters]) {
        if (!patternOf(parameter).is(Syntax::This)) decorators(parameter, self, name, position++);
      }
    }
  }
  decorators(node, self, kNone);
}

void Lowering::decorators(const Node& holder, uint32_t self, uint32_t memberName, uint32_t position) {
  for (const Node& child : holder) {
    if (!child.is(Syntax::Decorator)) continue;
    const Ref decorator = expression(child.at(0));
    decorate(child.span, decorator, variable(child.span, self), memberName, position);
  }
}

void Lowering::decorate(Span span, Ref decorator, Ref owner, uint32_t memberName, uint32_t position) {
  const Ref result = out_.add(Kind::Decorate, span, memberName, {decorator, owner});
  if (position != kNone) out_.append(result, number(span, position));
  emit(result);
}

// A computed name is its text, brackets included.
uint32_t Lowering::memberName(const Node& node) {
  const Node& key = keyOf(node);
  const uint32_t name = keyText(key);
  return name == kNone ? out_.intern(text(key).substr(0, 100)) : name;
}

uint16_t Lowering::propertyFlags(const Node& node) {
  return (node.has(kStaticMark) ? ir::kStatic : 0) | (node.has(kGetMark) ? ir::kGetter : 0) |
         (node.has(kSetMark) ? ir::kSetter : 0);
}

}  // namespace stallcheck::js
