// TypeScript and Flow types, as far as they say what a value is.
#include <algorithm>
#include <array>

#include "habits/habits.h"
#include "js/literals.h"
#include "js/lowering.h"

namespace stallcheck::js {
namespace {

// Each has the members of its first argument.
constexpr auto kTransparentTypes = std::to_array<std::string_view>(
    {"Partial", "Required", "Readonly", "Promise", "PromiseLike", "Awaited", "NonNullable", "Pick", "Omit"});

}  // namespace

Ref Lowering::type(const Node& node) {
  if (!node || tooDeep(node)) return kNone;
  const Override deeper(depth_, depth_ + 1);
  switch (node.type) {
    case Syntax::WrappedType:
      return type(node.at(0));
    case Syntax::KeywordType:
      return keywordType(node.span, text(node));
    case Syntax::LiteralType:
      return literalType(node.at(0));
    case Syntax::TemplateType:
      return typeNode(Op::TextType, node.span);
    case Syntax::TupleType:
      return tupleType(node);
    case Syntax::UnionType:
      return unionType(node);
    case Syntax::ObjectType:
      return objectType(node);
    case Syntax::ArrayType:
      return listType(node.span, node.at(0));
    case Syntax::TypeName:
    case Syntax::QualifiedType:
    case Syntax::GenericType:
    case Syntax::Member:
      return namedType(node);
    default:
      return kNone;
  }
}

Ref Lowering::typed(Span span, Ref value, const Node& annotation) {
  const Ref lowered = type(annotation);
  return lowered == kNone ? value : add(Kind::Typed, span, {value, lowered});
}

// `container.resolve<Mailer>(key)` gives a Mailer.
Ref Lowering::typedByArgument(const Node& call, Ref value) {
  const Node& types = call[Field::TypeArguments];
  const Node& callee = call[Field::Function];
  if (!types || types.at(1) || !callee.is(Syntax::Member)) return value;
  const std::string_view method = text(callee[Field::Property]);
  // With a second argument, `get` is a router's or an HTTP client's.
  if (!habits::list("lookup-methods").contains(method) || (method == "get" && call[Field::Arguments].at(1)))
    return value;
  const Ref lowered = type(types.at(0));
  return lowered == kNone || out_[lowered].op != Op::NamedType ? value : add(Kind::Typed, call.span, {value, lowered});
}

// The `T` of `T`, `Promise<T>` or `T | Promise<T>`, when it is a type parameter; else "".
std::string_view Lowering::typeParameterIn(std::string_view type) {
  constexpr std::string_view kPunctuation = ":<>|() \t\r\n";
  std::string_view found;
  for (size_t at = type.find_first_not_of(kPunctuation); at != std::string_view::npos;) {
    const size_t end = type.find_first_of(kPunctuation, at);
    const std::string_view word = type.substr(at, end - at);
    at = type.find_first_not_of(kPunctuation, end);
    if (habits::list("promise-types").contains(word)) continue;
    if (!found.empty() && word != found) return "";
    found = word;
  }
  return !found.empty() && scopes_.find(out_.intern(found), Space::Type) == kTypeParameter ? found : "";
}

bool Lowering::givesResult(const Node& parameter, const Node& function) {
  if (!function[Field::TypeParameters] || !function[Field::ReturnType] || !parameter[Field::Type]) return false;
  const std::string_view annotation = text(parameter[Field::Type]);
  const size_t arrow = annotation.rfind("=>");
  if (arrow == std::string_view::npos) return false;
  const std::string_view result = typeParameterIn(text(function[Field::ReturnType]));
  return !result.empty() && result == typeParameterIn(annotation.substr(arrow + 2));
}

Ref Lowering::typeNode(Op op, Span span, uint32_t value) { return withOp(op, out_.add(Kind::Type, span, value)); }

void Lowering::appendTypes(const Node& list, Ref owner) {
  for (const Node& child : list) {
    if (const Ref lowered = type(child); lowered != kNone) out_.append(owner, lowered);
  }
}

Ref Lowering::keywordType(Span span, std::string_view keyword) {
  if (keyword == "string") return typeNode(Op::TextType, span);
  return keyword == "number" || keyword == "boolean" || keyword == "bigint" ? typeNode(Op::NumberType, span) : kNone;
}

Ref Lowering::literalType(const Node& node) {
  if (node.is(Syntax::Null)) return kNone;
  if (!node.is(Syntax::String)) return typeNode(Op::NumberType, node.span);
  return typeNode(Op::TextType, node.span, static_cast<uint32_t>(decodeEscapes(quoted(node)).size()));
}

Ref Lowering::listType(Span span, const Node& element) {
  const Ref result = typeNode(Op::ListType, span);
  if (const Ref lowered = type(element); lowered != kNone) out_.append(result, lowered);
  return result;
}

Ref Lowering::namedType(const Node& node) {
  const Node& name = node.is(Syntax::GenericType) ? node[Field::Name] : node;
  const Node& arguments = node[Field::TypeArguments];
  if (name.is(Syntax::TypeName) && scopes_.find(intern(name), Space::Type) == kNone) {
    const std::string_view word = text(name);
    const Node& first = arguments.at(0);
    if (word == "Array" || word == "ReadonlyArray") return listType(node.span, first);
    if (word == "bigint") return keywordType(node.span, word);
    if (word == "const" || word == "Function" || word == "Object") return kNone;
    if (std::ranges::find(kTransparentTypes, word) != kTransparentTypes.end()) return type(first);
    if (word == "InstanceType" && first.is(Syntax::TypeQuery)) {
      return withOp(Op::NamedType, add(Kind::Type, node.span, {expression(first.at(0))}));
    }
  }
  const Ref named = typeName(name);
  if (named == kNone) return kNone;
  const Ref result = withOp(Op::NamedType, add(Kind::Type, node.span, {named}));
  for (const Node& argument : arguments) {
    const Ref lowered = type(argument);
    out_.append(result, lowered == kNone ? typeNode(Op::None, argument.span) : lowered);
  }
  return result;
}

// `A`, `ns.A` or `import('m').A`; kNone for a type parameter.
Ref Lowering::typeName(const Node& node) {
  if (tooDeep(node)) return kNone;
  const Override deeper(depth_, depth_ + 1);
  if (node.is(Syntax::QualifiedType) || node.is(Syntax::Member)) {
    const Ref owner = typeName(node[Field::Object]);
    return owner == kNone ? kNone : member(node.span, owner, intern(node.last()));
  }
  if (node.is(Syntax::Call)) return importOf(node.span, node[Field::Arguments].at(0), ir::kTypeOnly);
  // What closeGrammarGaps() has made one name of.
  if (const std::string_view word = text(node); word.starts_with("import(") && word.size() >= 10) {
    return withFlags(ir::kTypeOnly, out_.add(Kind::Import, node.span, out_.intern(word.substr(8, word.size() - 10))));
  }
  const uint32_t name = intern(node);
  uint32_t index = scopes_.find(name, Space::Type);
  // In JavaScript with Flow, `const A = require('a')` names a type too.
  if (index == kNone) index = scopes_.find(name, Space::Value);
  if (index == kTypeParameter) return kNone;
  return index == kNone ? out_.add(Kind::Global, node.span, name) : out_.add(Kind::Variable, node.span, index);
}

Ref Lowering::tupleType(const Node& node) {
  std::vector<Ref> elements;
  bool open = false;
  for (const Node& element : node) {
    open = open || text(element).starts_with("...");
    elements.push_back(type(element.is(Syntax::Parameter) ? element[Field::Type] : element));
  }
  const Ref result = typeNode(Op::ListType, node.span, open ? kNone : static_cast<uint32_t>(elements.size()));
  if (const Ref element = mergeTypes(node.span, elements); element != kNone) out_.append(result, element);
  return result;
}

Ref Lowering::unionType(const Node& node) {
  std::vector<Ref> parts;
  for (const Node* part = &node; part < &node + node.size;) {
    if (part->is(Syntax::UnionType)) {
      ++part;
      continue;
    }
    const std::string_view word = text(*part);
    if (word != "null" && word != "undefined" && word != "void") parts.push_back(type(*part));
    part += part->size;
  }
  return mergeTypes(node.span, parts);
}

// One type for a value that is any of `parts`, where kNone is a part that tells nothing.
Ref Lowering::mergeTypes(Span span, const std::vector<Ref>& parts) {
  std::vector<Ref> kept;
  Ref textPart = kNone;
  Ref numberPart = kNone;
  for (const Ref part : parts) {
    if (part == kNone) continue;
    const ir::Node lowered = out_[part];
    if (lowered.op == Op::TextType && textPart != kNone) {
      out_[textPart].value = std::max(out_[textPart].value, lowered.value);
    } else if (lowered.op != Op::NumberType || numberPart == kNone) {
      kept.push_back(part);
      if (lowered.op == Op::TextType) textPart = part;
      if (lowered.op == Op::NumberType) numberPart = part;
    }
  }
  // `number | T` must not pass for a number.
  if ((textPart != kNone || numberPart != kNone) && std::ranges::find(parts, kNone) != parts.end()) {
    kept.push_back(typeNode(Op::None, span));
  }
  if (kept.size() <= 1) return kept.empty() ? kNone : kept[0];
  const Ref result = typeNode(Op::UnionType, span);
  for (const Ref part : kept) out_.append(result, part);
  return result;
}

// `{ store: Store }` is an interface without a name.
Ref Lowering::objectType(const Node& node) {
  const Ref shape = withFlags(ir::kInterface, add(Kind::Class, node.span, {add(Kind::Null, node.span)}));
  if (!fieldTypes(node, shape)) return kNone;
  const uint32_t index = addVariable(kNone, 0);
  out_.append(preamble_, initialise(node.span, variable(node.span, index), shape));
  return withOp(Op::NamedType, add(Kind::Type, node.span, {variable(node.span, index)}));
}

// True if it added any.
bool Lowering::fieldTypes(const Node& node, Ref owner) {
  bool added = false;
  for (const Node& field : node) {
    // Of a method, only that it gives a list is kept, under the name `method()`.
    if (const Ref result = field[Field::Name] ? type(field[Field::ReturnType]) : kNone;
        result != kNone && out_[result].op == Op::ListType) {
      const uint32_t name = out_.intern(std::string(text(field[Field::Name])) + "()");
      out_.append(owner, out_.add(Kind::Property, field.span, name, {typeNode(Op::ListType, field.span)}));
      added = true;
    }
    const Ref lowered = field.is(Syntax::FieldDefinition) ? type(field[Field::Type]) : kNone;
    if (lowered == kNone || out_[lowered].op == Op::NumberType) continue;
    out_.append(owner, out_.add(Kind::Property, field.span, memberName(field), {lowered}));
    added = true;
  }
  return added;
}

void Lowering::declareTypeParameters(const Node& owner) {
  for (const Node& child : owner[Field::TypeParameters])
    scopes_.bind(intern(child[Field::Name]), Space::Type, kTypeParameter);
}

void Lowering::typeDeclaration(const Node& node) {
  const Node& name = node[Field::Name];
  const uint32_t index = declared(name, Space::Type);
  const Scopes::Open scope(scopes_);
  declareTypeParameters(node);
  const Node& definition = node[node.is(Syntax::Interface) ? Field::Body : Field::Value];
  const bool hasFields = definition.is(Syntax::ObjectType);
  const Ref base = hasFields ? kNone : type(definition);
  const Ref result =
      out_.add(Kind::Class, node.span, intern(name), {base == kNone ? add(Kind::Null, node.span) : base});
  appendTypes(node[Syntax::Implements], result);
  if (hasFields) fieldTypes(definition, result);
  emit(initialise(node.span, variable(name.span, index), withFlags(ir::kInterface, result)));
}

void Lowering::enumDeclaration(const Node& node) {
  const Ref result = add(Kind::Object, node.span);
  double next = 0;
  bool counting = true;
  for (const Node& entry : node[Field::Body]) {
    const bool hasValue = entry.is(Syntax::Pair);
    const uint32_t name = keyText(hasValue ? entry[Field::Name] : entry);
    if (name == kNone || entry.is(Syntax::Error)) continue;
    const Ref value = hasValue   ? expression(entry[Field::Value])
                      : counting ? number(entry.span, next)
                                 : add(Kind::Unknown, entry.span);
    counting = out_[value].kind == Kind::Number;
    if (counting) next = out_.module().numbers[out_[value].value] + 1;
    out_.append(result, out_.add(Kind::Property, entry.span, name, {value}));
  }
  const Node& name = node[Field::Name];
  emit(initialise(node.span, variable(name.span, declared(name, Space::Value)), result));
}

}  // namespace stallcheck::js
