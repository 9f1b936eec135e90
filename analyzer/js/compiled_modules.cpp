// ES modules as compilers write them in CommonJS.
#include "js/lowering.h"

namespace stallcheck::js {

// `module.exports = __toCommonJS(x)` makes `x` another name for the exports.
void Lowering::findEsbuildExports(const Node& program) {
  for (const Node& child : program) {
    const Node& assignment = child.is(Syntax::ExpressionStatement) ? child.at(0) : kAbsent;
    const Node& value = assignment[Field::Right];
    if (helperOf(value) != Helper::ToCommonJs || !isExports(assignment[Field::Left])) continue;
    const Node& object = value[Field::Arguments].at(0);
    if (object.is(Syntax::Identifier)) facts_[declared(object, Space::Value)].role = Role::Exports;
  }
}

bool Lowering::isModuleBoilerplate(const Node& node) {
  // `0 && (module.exports = {…})` is a hint for Node's import.
  if (node.is(Syntax::Binary)) return node.op == Op::And && text(node[Field::Left]) == "0";
  if (!node.is(Syntax::Assignment)) return false;
  const Node& value = node[Field::Right];
  if (helperOf(value) == Helper::ToCommonJs) return isExports(value[Field::Arguments].at(0));
  if (isMember(node[Field::Left], "__esModule")) return true;
  const Node* link = &node;
  while (link->is(Syntax::Assignment) && isGlobal((*link)[Field::Left][Field::Object], "exports"))
    link = &(*link)[Field::Right];
  return text(*link) == "void 0";
}

Ref Lowering::tryCompiledModuleCall(const Node& node) {
  const Node& callee = node[Field::Function];
  const std::string_view name = text(callee.is(Syntax::Member) ? callee[Field::Property] : callee);
  if (name == "defineProperty") return tryDefineExport(node);
  if (name == "then") return tryDynamicImport(node);
  if (name == "forEach") return tryExportKeys(node);
  // swc's name is one that people use too, so it is no helper unless it is given the exports.
  if (name == "_export" && isExports(node[Field::Arguments].at(0))) return tryExportGetters(node);
  return kNone;
}

// Object.defineProperty(exports, "name", { get: () => value })
Ref Lowering::tryDefineExport(const Node& node) {
  const Node& arguments = node[Field::Arguments];
  const Node& name = arguments.at(1);
  if (!isGlobalMember(node[Field::Function], "Object", "defineProperty") || !isExports(arguments.at(0)) ||
      !name.is(Syntax::String) || !arguments.at(2).is(Syntax::Object)) {
    return kNone;
  }
  if (quoted(name) == "__esModule") return add(Kind::Null, node.span);
  const uint32_t exported = literalText(name);
  const Node& getter = entryOf(arguments.at(2), "get");
  const Node& plain = entryOf(arguments.at(2), "value");
  if (!getter && !plain) return kNone;
  const Ref place = member(name.span, add(Kind::Exports, name.span), exported);
  return assign(node.span, place, getter ? getterValue(getter) : expression(plain, {exported, false}));
}

// The value or method that an object literal has under `key`.
const Node& Lowering::entryOf(const Node& object, std::string_view key) const {
  for (const Node& entry : object) {
    if (entry.is(Syntax::Pair) && text(entry[Field::Key]) == key) return entry[Field::Value];
    if (entry.is(Syntax::Method) && text(entry[Field::Name]) == key) return entry;
  }
  return kAbsent;
}

Ref Lowering::getterValue(const Node& getter) {
  const Node& value = onlyReturned(getter);
  const Node& root = outermostName(value.is(Syntax::Subscript) ? value[Field::Object] : value);
  // Anything more than a path must not seem to run when the module loads.
  if (root.is(Syntax::Identifier) || (root.is(Syntax::Call) && isRequire(root[Field::Function])))
    return expression(value);
  return add(Kind::Call, getter.span, {expression(getter)});
}

// Promise.resolve().then(() => __importStar(require("m"))), or Promise.resolve(`${m}`).then(s => …require(s))
Ref Lowering::tryDynamicImport(const Node& node) {
  const Node& promise = node[Field::Function][Field::Object];
  if (!promise.is(Syntax::Call) || !isGlobalMember(promise[Field::Function], "Promise", "resolve")) return kNone;
  const Node& callback = node[Field::Arguments].at(0);
  if (!callback.isFunction() || node[Field::Arguments].at(1)) return kNone;
  const Node* loading = &onlyReturned(callback);
  if (helperOf(*loading) == Helper::Identity) loading = &(*loading)[Field::Arguments].at(0);
  if (!loading->is(Syntax::Call) || !isRequire((*loading)[Field::Function])) return kNone;
  const Node& specifier = (*loading)[Field::Arguments].at(0);
  const Node& passed = promise[Field::Arguments].at(0);
  const Node& parameter = callback[Field::Parameter] ? callback[Field::Parameter] : callback[Field::Parameters].at(0);
  if (!passed && !parameter) return importOf(node.span, specifier, ir::kDynamic | ir::kRequire);
  if (text(parameter) != text(specifier)) return kNone;
  const Node& only = passed.at(0);
  const bool onlyConverts = passed.is(Syntax::Template) && text(only).size() + 2 == text(passed).size();
  return importOf(node.span, onlyConverts ? only.at(0) : passed, ir::kDynamic | ir::kRequire);
}

// The `require()` that a variable was initialised with, once more.
Ref Lowering::required(Span span, uint32_t variable) {
  return withFlags(ir::kRequire, out_.add(Kind::Import, span, facts_[variable].specifier));
}

// Object.keys(_m).forEach(function (key) { if (key === "default") return; exports[key] = _m[key]; })
Ref Lowering::tryExportKeys(const Node& node) {
  const Node& keys = node[Field::Function][Field::Object];
  if (!keys.is(Syntax::Call) || !isGlobalMember(keys[Field::Function], "Object", "keys")) return kNone;
  const Node& module = keys[Field::Arguments].at(0);
  const uint32_t index = module.is(Syntax::Identifier) ? scopes_.find(intern(module), Space::Value) : kNone;
  if (index == kNone || facts_[index].specifier == kNone) return kNone;
  const Node& callback = node[Field::Arguments].at(0);
  constexpr uint32_t kLargestCallback = 100;
  bool skipsDefault = false;
  bool exports = false;
  for (const Node* part = &callback; callback.size <= kLargestCallback && part < &callback + callback.size; ++part) {
    skipsDefault = skipsDefault || quoted(*part) == "default";
    exports = exports || isExports(*part);
  }
  if (!skipsDefault || !exports) return kNone;
  return add(Kind::ExportAll, node.span, {required(module.span, index)});
}

// __exportStar(require("m"), exports), __reExport(exports, require("m")) or __export(require("m"))
Ref Lowering::tryExportStar(const Node& node) {
  const Node& arguments = node[Field::Arguments];
  const bool targetFirst = isExports(arguments.at(0));
  if (!targetFirst && arguments.at(1) && !isExports(arguments.at(1))) return kNone;
  const Ref module = expression(arguments.at(targetFirst ? 1 : 0));
  const ir::Node lowered = out_[module];
  if (lowered.kind == Kind::Import) return add(Kind::ExportAll, node.span, {module});
  if (lowered.kind != Kind::Variable || facts_[lowered.value].specifier == kNone) return module;
  return add(Kind::ExportAll, node.span, {required(lowered.span, lowered.value)});
}

// __export(target, { name: () => value })
Ref Lowering::tryExportGetters(const Node& node) {
  const Node& owner = node[Field::Arguments].at(0);
  const Node& getters = node[Field::Arguments].at(1);
  if (!getters) return tryExportStar(node);
  if (!getters.is(Syntax::Object) || !(owner.is(Syntax::Identifier) || isExports(owner))) return kNone;
  for (const Node& entry : getters) {
    const bool isMethod = entry.is(Syntax::Method);
    if (!isMethod && !entry.is(Syntax::Pair)) continue;
    const Ref place = access(entry.span, expression(owner), entry[isMethod ? Field::Name : Field::Key]);
    emit(assign(entry.span, place, getterValue(isMethod ? entry : entry[Field::Value])));
  }
  return add(Kind::Null, node.span);
}

}  // namespace stallcheck::js
