// Imports, exports and namespaces as people write them.
#include "js/lowering.h"

namespace stallcheck::js {
namespace {

const Node& localName(const Node& specifier) {
  const Node& alias = specifier[Field::Alias];
  return alias ? alias : specifier[Field::Name];
}

uint16_t importFlags(const Node& statement, const Node& specifier = kAbsent) {
  return statement.has(kTypeMark) || specifier.has(kTypeMark) ? ir::kTypeOnly : 0;
}

}  // namespace

Ref Lowering::importOf(Span span, const Node& specifier, uint16_t flags) {
  const Ref value = expression(uncast(specifier));
  const bool isLiteral = out_[value].kind == Kind::String;
  return withFlags(flags,
                   isLiteral ? out_.add(Kind::Import, span, out_[value].value) : add(Kind::Import, span, {value}));
}

// The JavaScript grammar reads `default` in a specifier as a keyword, which leaves no node.
uint32_t Lowering::specifierName(const Node& name) { return name ? keyText(name) : out_.intern("default"); }

void Lowering::hoistImport(const Node& node) {
  if (const Node& clause = node[Syntax::RequireClause]) declareBoth(clause.at(0));
  for (const Node& part : node[Syntax::ImportClause]) {
    if (part.is(Syntax::Identifier)) declareBoth(part);
    if (part.is(Syntax::NamespaceClause)) declareBoth(part.at(0));
    if (!part.is(Syntax::Specifiers)) continue;
    for (const Node& specifier : part) declareBoth(localName(specifier));
  }
}

void Lowering::importStatement(const Node& node) {
  bool declaredAny = false;
  const auto declareAs = [&](const Node& name, Ref value) {
    emit(initialise(name.span, variable(name.span, declared(name, Space::Value)), value));
    declaredAny = true;
  };
  if (node.is(Syntax::ImportAlias)) {
    declareAs(node.at(0), expression(node.at(1)));
    return;
  }
  const Node& required = node[Syntax::RequireClause];
  const Node& source = (required ? required : node)[Field::Source];
  const auto imported = [&](const Node& specifier) {
    return importOf(source.span, source, importFlags(node, specifier));
  };
  if (required) declareAs(required.at(0), withFlags(ir::kRequire, imported(kAbsent)));
  for (const Node& part : node[Syntax::ImportClause]) {
    if (part.is(Syntax::Identifier)) declareAs(part, member(part.span, imported(kAbsent), out_.intern("default")));
    if (part.is(Syntax::NamespaceClause)) declareAs(part.at(0), imported(kAbsent));
    if (!part.is(Syntax::Specifiers)) continue;
    for (const Node& specifier : part) {
      if (specifier.is(Syntax::Error)) continue;
      const uint32_t name = specifierName(specifier[Field::Name]);
      declareAs(localName(specifier), member(specifier.span, imported(specifier), name));
    }
  }
  if (!declaredAny) emit(imported(kAbsent));
}

void Lowering::exportStatement(const Node& node) {
  const Node& source = node[Field::Source];
  if (const Node& declaration = node[Field::Declaration]) {
    exportDeclaration(declaration, node);
  } else if (const Node& value = node[Field::Value]) {
    const Ref lowered = value.is(Syntax::Class) ? classExpression(value, kNameless, node) : expression(value);
    exportAs(node.span, out_.intern("default"), lowered);
  } else if (node.has(kEqualsMark)) {
    emit(assign(node.span, add(Kind::Exports, node.span), expression(node.at(0))));
  } else if (const Node& specifiers = node[Syntax::Specifiers]) {
    for (const Node& specifier : specifiers) exportSpecifier(specifier, node);
  } else if (const Node& clause = node[Syntax::NamespaceClause]) {
    const uint32_t name = specifierName(clause.at(0));
    exportAs(node.span, name, importOf(source.span, source, importFlags(node)));
  } else if (source) {
    emit(add(Kind::ExportAll, node.span, {importOf(source.span, source, importFlags(node))}));
  }
  if (const Node& broken = node[Syntax::Error]) statement(broken);
}

void Lowering::exportSpecifier(const Node& node, const Node& statement) {
  if (node.is(Syntax::Error)) return;
  const Node& local = node[Field::Name];
  const Node& alias = node[Field::Alias];
  const uint32_t name = specifierName(local);
  const uint32_t exported = alias || node.has(kDefaultMark) ? specifierName(alias) : name;
  if (const Node& source = statement[Field::Source]) {
    exportAs(node.span, exported, member(node.span, importOf(source.span, source, importFlags(statement, node)), name));
    return;
  }
  const uint32_t value = scopes_.find(name, Space::Value);
  const uint32_t type = scopes_.find(name, Space::Type);
  if (value != kNone) exportAs(node.span, exported, variable(node.span, value));
  if (type != value && type < kTypeParameter) exportAs(node.span, exported, variable(node.span, type));
}

void Lowering::exportDeclaration(const Node& node, const Node& statement) {
  if (node.is(Syntax::ClassDeclaration)) {
    classDeclaration(node, statement);
  } else {
    this->statement(node);
  }
  const auto exportName = [&](const Node& name, Space space) {
    const uint32_t exported = statement.has(kDefaultMark) ? out_.intern("default") : intern(name);
    exportAs(name.span, exported, variable(name.span, declared(name, space)));
  };
  if (node.is(Syntax::Variables)) {
    for (const Node& child : node) {
      for (const Node* name : namesIn(child[Field::Name])) exportName(*name, Space::Value);
    }
  } else if (node.is(Syntax::Interface) || node.is(Syntax::TypeAlias)) {
    exportName(node[Field::Name], Space::Type);
  } else if (!node.is(Syntax::Empty)) {
    exportName(node.is(Syntax::ImportAlias) ? node.at(0) : outermostName(node[Field::Name]), Space::Value);
  }
}

void Lowering::exportAs(Span span, uint32_t name, Ref value) {
  const Ref owner = namespace_ == kNone ? add(Kind::Exports, span) : variable(span, namespace_);
  emit(assign(span, member(span, owner, name), value));
}

// The `A` of `namespace A.B.C`.
const Node& Lowering::outermostName(const Node& name) {
  const Node* part = &name;
  while (part->is(Syntax::Member)) part = &(*part)[Field::Object];
  return *part;
}

void Lowering::namespaceDeclaration(const Node& node) {
  const Node& path = node[Field::Name];
  const Node& first = outermostName(path);
  const Override inside(namespace_, declared(first, Space::Value));
  emit(initialise(path.span, variable(first.span, namespace_), add(Kind::Object, path.span)));
  const Scopes::Open scope(scopes_);
  for (const Node* part = &path; part < &path + path.size; ++part) {
    if (!part->is(Syntax::PropertyName)) continue;
    const uint32_t inner = declareBoth(*part);
    emit(initialise(part->span, variable(part->span, inner), add(Kind::Object, part->span)));
    exportAs(part->span, intern(*part), variable(part->span, inner));
    namespace_ = inner;
  }
  const Scopes::Open members(scopes_);
  functionBody(node[Field::Body], kAbsent);
}

bool Lowering::isRequire(const Node& callee) {
  if (!callee.is(Syntax::Identifier)) return isGlobalMember(callee, "module", "require");
  return isGlobal(callee, "require") || helperNamed(text(callee)) == Helper::Require || roleOf(callee) == Role::Require;
}

bool Lowering::isExports(const Node& node) {
  if (node.is(Syntax::Subscript))
    return quoted(node[Field::Index]) == "exports" && isGlobal(node[Field::Object], "module");
  return isGlobal(node, "exports") || isGlobalMember(node, "module", "exports") || roleOf(node) == Role::Exports;
}

bool Lowering::makesRequire(const Node& value) const {
  if (!value.is(Syntax::Call)) return false;
  const Node& callee = uncast(value[Field::Function]);
  const Node& name = callee.is(Syntax::Member) ? callee[Field::Property] : callee;
  // Bundlers rename it, as in `__createRequire` or `createRequire$1`.
  return name.size == 1 && text(name).find("createRequire") != std::string_view::npos;
}

// UMD and AMD hand the file's own `require` and `exports` to a factory.
bool Lowering::isModuleWrapper(const Node& callee) { return callee.isFunction() || isGlobal(callee, "define"); }

}  // namespace stallcheck::js
