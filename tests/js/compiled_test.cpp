// What a compiler writes is lowered like the source that it stands for.
#include "lowered.h"

namespace stallcheck::js {
namespace {

void expectSource(std::initializer_list<Case> cases) { expectSame("a.js", "a.ts", cases); }

TEST(Compiled, Modules) {
  expectSource({
      {"var __importDefault = (this && this.__importDefault) || function (m) { return m };"
       "Object.defineProperty(exports, '__esModule', { value: true }); exports.a = exports.b = void 0;"
       "const m = __importDefault(require('m'));",
       "import * as m from 'm'"},
      {"tslib_1.__exportStar(require('m'), exports); _export_star._(require('n'), exports)",
       "export * from 'm'; export * from 'n'"},
      {"var _m = require('m'); Object.keys(_m).forEach(function (k) { if (k === 'default') return; exports[k] = _m[k] "
       "})",
       "import * as _m from 'm'; export * from 'm'"},
      {"Object.defineProperty(exports, 'a', { enumerable: true, get: function () { return m.b } })", "exports.a = m.b"},
      {"var out = {}; __export(out, { a: () => b }); module.exports = __toCommonJS(out);"
       "__reExport(out, require('m'), module.exports); 0 && (module.exports = { a })",
       "exports.a = b; export * from 'm'"},
      {"_export(exports, { get a() { return b } })", "exports.a = b"},
      {"Promise.resolve().then(() => __importStar(require('m')))", "import('m')"},
      {"Promise.resolve(`${a}`).then(s => __importStar(require(s)))", "import(a)"},
  });
}

TEST(Compiled, AsyncFunctions) {
  expectSource({
      {"function f(a) { return __awaiter(this, void 0, void 0, function* () { return yield a }) }",
       "async function f(a) { return await a }"},
      {"g((...rest) => __awaiter(void 0, [...rest], void 0, function* (a = 1) { yield a }))",
       "g(async (a = 1) => { await a })"},
      {"g(__async(this, null, function* () { yield a }))", "g((async () => { await a })())"},
      {"const f = (0, _asyncToGenerator2.default)(function* (a) { yield a })",
       "const f = async function (a) { await a }"},
  });
  expectLowered(
      {"a.js"},
      {{"function f(_x) { return _f.apply(this, arguments) }"
        "function _f() { _f = _asyncToGenerator(function* (a) { yield a }); return _f.apply(this, arguments) }",
        R"((Assign:declaration f _f) (Assign:declaration _f (Function:async "f" (Parameter a) (Block (Await a)))))"}});
}

TEST(Compiled, StateMachinesBecomeLoopsAndBranches) {
  const auto body = [](std::string_view cases) {
    return std::string(
               "g(function () { return __awaiter(this, void 0, void 0, function () {"
               "return __generator(this, function (_a) { switch (_a.label) {")
        .append(cases)
        .append("} }) }) })");
  };
  expectLowered(
      {"a.js"},
      {{body("case 0: if (!more) return [3, 2]; return [4, f()]; case 1: use(_a.sent()); return [3, 0];"
             "case 2: return [2, 1];"),
        "(Call $g (Function:async (Block (Loop $more null (Block (Assign:declaration %0 (Await (Call $f))) "
        "(Call $use %0))) (Return 1))))"},
       {body("case 0: if (!a) return [3, 2]; return [4, b]; case 1: _a.sent(); return [3, 3];"
             "case 2: c(); _a.label = 3; case 3: return [2];"),
        "(Call $g (Function:async (Block (If $a (Block (Assign:declaration %0 (Await $b))) (Block (Call $c))) "
        "(Return))))"},
       {body("case 0: _a.trys.push([0, , 2, 3]); return [4, b]; case 1: return [3, 3]; case 2: c(); return [7];"
             "case 3: return [2];"),
        "(Call $g (Function:async (Block (Try (Block (Assign:declaration %0 (Await $b))) null "
        "(Block (Call $c))) (Return))))"}});
}

TEST(Compiled, ClassesAndSpreads) {
  expectSource({
      {"__extends(A, B)", "Object.setPrototypeOf(A.prototype, B.prototype)"},
      {"_createClass(A, [{ key: 'm', value: function m() {} }], [{ key: 's', value: 1 }])",
       "A.prototype.m = function () {}; A.s = 1; A"},
      {"_defineProperty(this, 'a', 1); f(_callSuper(this, A, [b]))", "this.a = 1; f(([b], this))"},
      {"f(__assign(__assign({}, a), { b: 1 }), __spreadArray([1], c, true))", "f({ ...a, b: 1 }, [1, ...c])"},
      {"_A_b.set(this, 1); __classPrivateFieldSet(this, _A_b, __classPrivateFieldGet(this, _A_c, 'f'), 'f')",
       "this.#b = 1; this.#b = this.#c"},
      {"let A = class A { m(a) {} }; __decorate([Get(), __param(0, Body())], A.prototype, 'm', null);"
       "exports.A = A = __decorate([Controller('a')], A);",
       "@Controller('a') export class A { @Get() m(@Body() a) {} }"},
  });
  expectLowered({"a.js"}, {{"__decorate([__metadata('design:paramtypes', [Object, m.B,"
                            "typeof (_a = typeof C !== 'undefined' && C) === 'function' ? _a : Object])], A)",
                            R"((Decorate (Type named (Member "B" $m)) $A 1) (Decorate (Type named $C) $A 2) $A)"}});
}

TEST(Compiled, LookalikesStayCalls) {
  expectLowered({"a.js"},
                {{"this.__decorate(a); _export(b, c)", R"((Call (Member "__decorate" this) $a) (Call $_export $b $c))"},
                 {"exports.a = undefined", R"((Assign (Member "a" exports) null))"}});
}

}  // namespace
}  // namespace stallcheck::js
