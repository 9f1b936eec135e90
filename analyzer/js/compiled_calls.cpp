// Calls of compilers' helpers, read as the syntax that they stand for.
#include "js/lowering.h"

namespace stallcheck::js {

// The helper that `node` calls: `__awaiter(…)`, `tslib.__awaiter(…)`, `(0, _extends2.default)(…)` or `_extends._(…)`.
Helper Lowering::helperOf(const Node& node) const {
  if (!node.is(Syntax::Call)) return Helper::None;
  const Node& callee = unwrapped(node[Field::Function]);
  if (callee.is(Syntax::Identifier)) return helperNamed(text(callee));
  const Node& owner = callee[Field::Object];
  if (!owner.is(Syntax::Identifier)) return Helper::None;
  const std::string_view name =
      callee.is(Syntax::Member) ? text(callee[Field::Property]) : quoted(callee[Field::Index]);
  if (name == "default" || name == "_") return helperNamed(text(owner));
  return name.starts_with("__") && text(owner).find("tslib") != std::string_view::npos ? helperNamed(name)
                                                                                       : Helper::None;
}

bool Lowering::definesHelper(const Node& name) const { return helperNamed(text(name)) != Helper::None; }

Ref Lowering::tryHelperCall(const Node& node, Name name) {
  const Helper helper = helperOf(node);
  if (helper == Helper::None) return kNone;
  const Span span = node.span;
  const Node& arguments = node[Field::Arguments];
  switch (helper) {
    case Helper::Internal:
      return createBinding(node);
    case Helper::Identity:
    case Helper::ToCommonJs:
      return expression(arguments.at(0), name);
    case Helper::ExportStar:
      return tryExportStar(node);
    case Helper::ExportGetters:
      return tryExportGetters(node);
    case Helper::Await:
      return add(Kind::Await, span, {expression(arguments.at(0))});
    case Helper::Inherits:
      return inherits(node);
    case Helper::CallSuper:
      return arguments.at(1) ? add(Kind::Block, span, {expression(arguments.last()), expression(arguments.at(0))})
                             : kNone;
    case Helper::CreateClass:
      return createClass(node);
    case Helper::DefineField:
      return defineField(node);
    case Helper::SpreadObjects:
      return spreads(Kind::Object, node);
    case Helper::SpreadArrays:
      return spreads(Kind::Array, node);
    case Helper::ObjectRest:
      return add(Kind::Object, span, {add(Kind::Spread, span, {expression(arguments.at(0))})});
    case Helper::PrivateGet:
      return privateGet(node);
    case Helper::PrivateSet:
      return privateSet(node);
    case Helper::Decorate:
      return tryDecorate(node);
    case Helper::AsyncToGenerator: {
      const Node& generator = unwrapped(arguments.at(0));
      return generator.isFunction() ? function(generator, {.name = name.text, .flags = ir::kAsync})
                                    : expression(generator);
    }
    case Helper::Awaiter:
    case Helper::AsyncGenerator: {
      const uint32_t flags = ir::kAsync | ir::kLexicalThis | (helper == Helper::Awaiter ? 0U : ir::kGenerator);
      return arguments.last().isFunction() ? add(Kind::Call, span, {function(arguments.last(), {.flags = flags})})
                                           : kNone;
    }
    default:
      return kNone;
  }
}

// __createBinding(exports, m, "name", "alias"); the other internal helpers do nothing.
Ref Lowering::createBinding(const Node& node) {
  const Node& arguments = node[Field::Arguments];
  if (!isExports(arguments.at(0)) || !arguments.at(2).is(Syntax::String)) return add(Kind::Null, node.span);
  const Ref place = index(node.span, add(Kind::Exports, node.span), arguments.last());
  return assign(node.span, place, index(node.span, expression(arguments.at(1)), arguments.at(2)));
}

// `__assign(__assign({}, a), { b })` is `{ ...a, b }`.
Ref Lowering::spreads(Kind kind, const Node& node) {
  const Ref result = add(kind, node.span);
  for (const Node& argument : node[Field::Arguments]) {
    if (argument.is(Syntax::True) || argument.is(Syntax::False)) continue;
    const Ref value = expression(argument);
    if (out_[value].kind == kind) {
      const Override into(block_, result);
      emitChildren(value);
    } else {
      out_.append(result, out_[value].kind == Kind::Spread ? value : add(Kind::Spread, argument.span, {value}));
    }
  }
  return result;
}

// The generator in `__awaiter(this, …, function* () {})` or `_asyncToGenerator(function* () {})()`.
const Node& Lowering::awaitedGenerator(const Node& node) const {
  if (!node.is(Syntax::Call)) return kAbsent;
  const Node* runner = &node;
  if (helperOf(node) != Helper::Awaiter) {
    runner = &node[Field::Function];
    if (isMember(*runner, "apply")) runner = &(*runner)[Field::Object];
    if (helperOf(*runner) != Helper::AsyncToGenerator) return kAbsent;
  }
  const Node& generator = unwrapped((*runner)[Field::Arguments].last());
  return generator.isFunction() ? generator : kAbsent;
}

// The generator in Babel's `function _f() { _f = _asyncToGenerator(function* () {}); return _f.apply(this, arguments);
// }`.
const Node& Lowering::asyncBodyOf(const Node& declaration) const {
  const std::string_view name = text(declaration[Field::Name]);
  if (!name.starts_with('_')) return kAbsent;
  const Node& first = declaration[Field::Body].at(0).at(0);
  // Newer versions write `return (_f = …).apply(this, arguments)`.
  const Node& assignment = first.is(Syntax::Call) ? unwrapped(first[Field::Function][Field::Object]) : first;
  if (text(assignment[Field::Left]) != name || helperOf(assignment[Field::Right]) != Helper::AsyncToGenerator)
    return kAbsent;
  const Node& generator = unwrapped(assignment[Field::Right][Field::Arguments].at(0));
  return generator.isFunction() ? generator : kAbsent;
}

// The `_f` of `function f(_x) { return _f.apply(this, arguments); }`, when it is such an async function.
const Node& Lowering::forwardedAsyncBody(const Node& function) {
  const Node& forwarded = onlyReturned(function);
  const Node& callee = forwarded[Field::Function];
  if (!isMember(callee, "apply") || text(forwarded[Field::Arguments].at(1)) != "arguments") return kAbsent;
  return roleOf(callee[Field::Object]) == Role::AsyncBody ? callee[Field::Object] : kAbsent;
}

}  // namespace stallcheck::js
