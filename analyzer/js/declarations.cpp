// Hoisting, variable declarations and destructuring.
#include "js/lowering.h"

namespace stallcheck::js {

uint32_t Lowering::addVariable(uint32_t name, uint32_t function) {
  facts_.emplace_back();
  return out_.addVariable(name, function);
}

// Declaring a name twice in one scope gives one variable.
uint32_t Lowering::declare(const Node& name, Space space) {
  const uint32_t text = intern(name);
  uint32_t index = scopes_.findInnermost(text, space);
  if (index == kNone || index == kTypeParameter) {
    index = addVariable(text, frame_.function);
    scopes_.bind(text, space, index);
  }
  return index;
}

// For what names both a value and a type: a class, an enum, a namespace or an import.
uint32_t Lowering::declareBoth(const Node& name) {
  const uint32_t index = declare(name, Space::Value);
  scopes_.bind(intern(name), Space::Type, index);
  return index;
}

// The variable of a declaration. Hoisting has made it, unless the tree is broken.
uint32_t Lowering::declared(const Node& name, Space space) {
  const uint32_t index = scopes_.find(intern(name), space);
  return index == kNone || index == kTypeParameter ? declare(name, space) : index;
}

Lowering::Role Lowering::roleOf(const Node& node) {
  if (!node.is(Syntax::Identifier)) return Role::Plain;
  const uint32_t index = scopes_.find(intern(node), Space::Value);
  return index == kNone ? Role::Plain : facts_[index].role;
}

// Declares every `var` of a function or namespace, however deep among its statements.
void Lowering::hoistVars(const Node& body) {
  for (const Node* node = &body + 1; node < &body + body.size;) {
    if (node->has(kVarMark) && node->is(Syntax::Variables)) {
      for (const Node& child : *node) hoistDeclarator(child);
    } else if (node->has(kVarMark) && node->is(Syntax::ForIn)) {
      declarePattern((*node)[Field::Left]);
    }
    const bool holdsStatements = node->type >= Syntax::Error && node->type <= Syntax::Export;
    node += holdsStatements ? 1 : node->size;
  }
}

void Lowering::hoistBlock(const Node& block) {
  for (const Node* node = &block + 1; node < &block + block.size;) {
    const bool sameScope = node->is(Syntax::Error) || node->is(Syntax::Case) || node->is(Syntax::Export) ||
                           node->is(Syntax::ExpressionStatement) || node->is(Syntax::Await);
    if (!sameScope) hoist(*node);
    node += sameScope ? 1 : node->size;
  }
}

void Lowering::hoist(const Node& node) {
  switch (node.type) {
    case Syntax::Variables:
      if (node.has(kVarMark)) break;
      for (const Node& child : node) hoistDeclarator(child);
      break;
    case Syntax::Declarator:
      hoistDeclarator(node);
      break;
    case Syntax::Assignment:  // how the TypeScript grammar reads `using x = …`
      if (node.has(kLexicalMark)) declarePattern(node[Field::Left]);
      break;
    case Syntax::FunctionDeclaration: {
      const uint32_t index = declare(node[Field::Name], Space::Value);
      if (asyncBodyOf(node)) facts_[index].role = Role::AsyncBody;
      break;
    }
    case Syntax::ClassDeclaration:
    case Syntax::Enum:
    case Syntax::Namespace:
      declareBoth(outermostName(node[Field::Name]));
      break;
    case Syntax::Interface:
    case Syntax::TypeAlias:
      declare(node[Field::Name], Space::Type);
      break;
    case Syntax::ImportAlias:
      declareBoth(node.at(0));
      break;
    case Syntax::ImportStatement:
      hoistImport(node);
      break;
    default:
      break;
  }
}

void Lowering::hoistDeclarator(const Node& node) {
  const Node& name = node[Field::Name];
  if (!name.is(Syntax::Identifier)) {
    declarePattern(name);
    return;
  }
  const uint32_t index = declare(name, Space::Value);
  const Node& value = uncast(node[Field::Value]);
  if (makesRequire(value)) facts_[index].role = Role::Require;
  if (helperOf(value) == Helper::AsyncToGenerator) facts_[index].role = Role::AsyncBody;
}

void Lowering::declarePattern(const Node& pattern) {
  if (pattern.is(Syntax::Identifier)) {
    declare(pattern, Space::Value);
    return;
  }
  for (const Node* name : namesIn(pattern)) declare(*name, Space::Value);
}

std::vector<const Node*> Lowering::namesIn(const Node& pattern) {
  std::vector<const Node*> names;
  for (const Node* node = &pattern; node < &pattern + pattern.size;) {
    const bool binds = node->field != Field::Right && node->field != Field::Key;
    if (binds && node->is(Syntax::Identifier)) names.push_back(node);
    const bool holdsNames = node->isPattern() || node->is(Syntax::Pair) || node->is(Syntax::DefaultPattern) ||
                            node->is(Syntax::RestPattern);
    node += binds && holdsNames ? 1 : node->size;
  }
  return names;
}

void Lowering::declarator(const Node& node) {
  const Node& name = node[Field::Name];
  const Node& value = node[Field::Value];
  if (!name.is(Syntax::Identifier)) {
    bind(node.span, name, typed(value.span, expression(value), node[Field::Type]), ir::kDeclaration);
    return;
  }
  const uint32_t index = declared(name, Space::Value);
  if (facts_[index].role == Role::Exports || definesHelper(name)) return;
  const Name label{out_.module().variables[index].name, true};
  const Ref initial = value ? expression(value, label) : add(Kind::Null, name.span);
  const Ref result = typed(out_[initial].span, initial, node[Field::Type]);
  if (!value && result == initial) return;
  if (out_[initial].kind == Kind::Import) facts_[index].specifier = out_[initial].value;
  emit(initialise(node.span, variable(name.span, index), result));
}

// Emits the assignments that store `value` in a name, a member or a pattern.
void Lowering::bind(Span span, const Node& pattern, Ref value, uint16_t flags) {
  if (tooDeep(pattern)) return;
  const Override deeper(depth_, depth_ + 1);
  if (pattern.is(Syntax::DefaultPattern)) {
    const Node& left = pattern[Field::Left];
    const Ref fallback = expression(pattern[Field::Right], nameOf(left));
    bind(span, left, withOp(Op::Nullish, add(Kind::Binary, span, {value, fallback})), flags);
  } else if (pattern.isPattern()) {
    const uint32_t source = hiddenVariable();
    emit(initialise(span, variable(pattern.span, source), value));
    unpack(pattern, source, flags);
  } else {
    emit(withFlags(flags, assign(span, target(pattern), value)));
  }
}

void Lowering::unpack(const Node& pattern, uint32_t source, uint16_t flags) {
  const bool isArray = pattern.is(Syntax::ArrayPattern);
  uint32_t position = 0;
  for (const Node& part : pattern) {
    if (part.is(Syntax::Comma)) ++position;
    if (part.is(Syntax::Comma) || part.is(Syntax::Error)) continue;
    const Span span = part.span;
    const Ref whole = variable(span, source);
    if (part.is(Syntax::RestPattern)) {
      bind(span, part.at(0), add(isArray ? Kind::Array : Kind::Object, span, {add(Kind::Spread, span, {whole})}),
           flags);
    } else if (isArray) {
      bind(span, part, add(Kind::Index, span, {whole, number(span, position)}), flags);
    } else if (part.is(Syntax::Pair)) {
      bind(span, part[Field::Value], access(part[Field::Key].span, whole, part[Field::Key]), flags);
    } else {
      const Node& name = part.is(Syntax::DefaultPattern) ? part[Field::Left] : part;
      bind(span, part, member(name.span, whole, intern(name)), flags);
    }
  }
}

// The first child of an Assign.
Ref Lowering::target(const Node& node) {
  const Ref place = expression(uncast(node));
  const ir::Node lowered = out_[place];
  switch (lowered.kind) {
    case Kind::Variable:
    case Kind::Member:
    case Kind::Index:
    case Kind::Exports:
      return place;
    case Kind::Global: {
      const auto [entry, isNew] = implicitGlobals_.try_emplace(lowered.value);
      if (isNew) {
        entry->second = addVariable(lowered.value, 0);
        out_.append(preamble_, initialise({}, variable({}, entry->second), out_.add(Kind::Global, {}, lowered.value)));
      }
      return variable(node.span, entry->second);
    }
    default:  // broken code, which may still hold functions
      emit(place);
      return variable(node.span, hiddenVariable());
  }
}

Lowering::Name Lowering::nameOf(const Node& target) {
  if (target.is(Syntax::Identifier)) return {intern(target), false};
  if (target.is(Syntax::Subscript)) return {literalText(target[Field::Index]), false};
  if (!target.is(Syntax::Member) || isMember(target, "exports")) return kNameless;
  return {intern(target[Field::Property]), false};
}

}  // namespace stallcheck::js
