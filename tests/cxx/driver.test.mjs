// Flags, problems and the cache, as a user of `stallcheck` meets them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { cachedRuns } from "../cache/cached_runs.mjs";
import { brief, program, project, run } from "../support/project.mjs";

const helper = path.join(path.dirname(program), "stallcheck-cxx");

/** A loop whose body is line 4, after one line of `head`. */
const loop = (head, body) => `${head}
#include <sys/epoll.h>
int main(void) { for (;;) { epoll_wait(0, 0, 8, -1);
  ${body}
} }
`;
const sleeper = loop("#include <unistd.h>", "sleep(1);");
const guarded = loop("#include <unistd.h>", "if (SLOW) sleep(1);");
const found = (file) => [`${file}:4 warning sync-call`];

/** Checks through a stand-in for stallcheck-cxx that notes each unit, runs `script`, then runs the real one. */
function checkThrough(sources, script = "") {
  const tools = (sources.tools ??= project());
  tools.write({ log: "", helper: `#!/bin/sh\nbasename "$2" >> '${tools.path("log")}'\n${script}\nexec '${helper}' "$@"\n` });
  fs.chmodSync(tools.path("helper"), 0o755);
  const { stdout } = run(["check", "--format", "json"], { cwd: sources.root, env: { STALLCHECK_CXX: tools.path("helper") } });
  return { ...JSON.parse(stdout), parsed: tools.read("log").split("\n").filter(Boolean).sort() };
}

function withDatabase(sources, file, entries) {
  const directory = sources.path(path.dirname(file));
  return sources.write({ [file]: JSON.stringify(entries.map((entry) => ({ directory, ...entry }))) });
}

test("flags come from the database in build/, which also says which sources count", () => {
  const sources = project({ "a.c": guarded, "windows.c": sleeper, "compile_flags.txt": "-DSLOW=0", "build/flags": "-DSLOW=1" });
  withDatabase(sources, "build/compile_commands.json", [
    { file: "../a.c", command: "gcc -fconserve-stack -mindirect-branch=thunk -Werror @flags -c ../a.c" },
  ]);
  const report = sources.json("check");
  assert.deepEqual(report.findings.map(brief), found("a.c"));
  assert.deepEqual(report.problems, []);
  assert.deepEqual(sources.findings("windows.c"), found("windows.c"));
});

test("-p names the database, and a folder without one is refused", () => {
  const sources = project({ "a.c": guarded, "compile_flags.txt": "-DSLOW=0" });
  withDatabase(sources, "x/y/compile_commands.json", [{ file: sources.path("a.c"), arguments: ["cc", "-DSLOW=1"] }]);
  assert.deepEqual(sources.findings(), []);
  assert.deepEqual(sources.findings("-p", "x/y"), found("a.c"));
  const { status, stderr } = sources.run("check", "-p", "x");
  assert.equal(status, 2);
  assert.match(stderr, /compile_commands\.json/);
});

test("a command of the database is never run, and its outputs are never written", () => {
  const sources = project({ "a.c": sleeper, cc: "#!/bin/sh\ntouch ran\n" });
  fs.chmodSync(sources.path("cc"), 0o755);
  withDatabase(sources, "compile_commands.json", [
    { file: "a.c", command: "./cc -c a.c -o a.o -MD -MF a.d -save-temps -ftime-trace -fplugin=./cc $(touch ran); touch ran" },
  ]);
  assert.deepEqual(sources.findings(), found("a.c"));
  assert.deepEqual(fs.readdirSync(sources.root).sort(), ["a.c", "cc", "compile_commands.json"]);
});

test("a broken or foreign database is a problem, and flags are guessed", () => {
  for (const text of ["[{", "{}", '[{"directory": "/elsewhere", "file": "a.c", "command": "cc a.c"}]']) {
    const report = project({ "a.c": sleeper, "compile_commands.json": text }).json("check");
    assert.deepEqual(report.findings.map(brief), found("a.c"));
    assert.deepEqual(report.problems.map(({ file }) => file), ["compile_commands.json"]);
  }
});

test("the nearest compile_flags.txt holds, however it was saved", () => {
  const sources = project({
    "compile_flags.txt": "-DSLOW=0\n",
    "fast.c": guarded,
    "slow/compile_flags.txt": "\uFEFF-DSLOW=1\r\n\r\n-std=c++20\r\n",
    "slow/a.c": `\uFEFF${guarded.replaceAll("\n", "\r\n")}`,
  });
  const { findings, problems } = sources.json("check");
  assert.deepEqual(problems, []);
  assert.deepEqual(findings.map(({ file, line, column }) => [file, line, column]), [["slow/a.c", 4, 13]]);
});

test("a header named as PATH is checked through its users, or alone when it has none", () => {
  const sources = project({
    "stallcheck.toml": "",
    "nap.h": "#include <unistd.h>\n\n\nstatic inline void nap(void) { sleep(1); }\n",
    "a.c": loop('#include "nap.h"', "nap();"),
    "lone.h": sleeper,
  });
  assert.deepEqual(sources.findings("nap.h"), found("nap.h"));
  assert.deepEqual(sources.findings("lone.h"), found("lone.h"));
});

test("a missing header or a syntax error is one problem, and the rest is analysed", () => {
  for (const name of ["a.c", "a.cpp"]) {
    const missing = project({ [name]: loop("#include <absent.h>", "sleep(1); absent_t a; absent_t b;") }).json("check");
    assert.deepEqual(missing.findings.map(brief), found(name));
    assert.equal(missing.problems.length, 1);
    assert.match(missing.problems[0].message, /'absent\.h' file not found/);

    const broken = project({ [name]: `${sleeper}void edited(void) { if ( }\n` }).json("check");
    assert.deepEqual(broken.findings.map(brief), found(name));
    assert.deepEqual(broken.problems.map(({ line }) => line), [6]);
  }
});

test("code that is nested too deeply is a problem", () => {
  const report = project({ "a.c": `${sleeper}int sum(int a) { return a${" + a".repeat(5000)}; }\n` }).json("check");
  assert.deepEqual(report.findings.map(brief), found("a.c"));
  assert.match(report.problems[0].message, /nested more than 1000 deep/);
});

test("a unit that crashes is a problem, and is tried again next time", () => {
  const sources = project({ "a.c": sleeper, "b.c": "int b;" });
  const crash = 'case "$2" in *b.c) kill -SEGV $$ ;; esac';
  const report = checkThrough(sources, crash);
  assert.deepEqual(report.findings.map(brief), found("a.c"));
  assert.deepEqual(report.problems.map(({ file }) => file), ["b.c"]);
  assert.deepEqual(checkThrough(sources, crash).parsed, ["b.c"]);
});

test("without stallcheck-cxx there is one problem, and JavaScript is still checked", () => {
  const sources = project({ "a.c": sleeper, "b.cpp": "", "c.js": "export const slow = /^(a+)+$/;" });
  const { stdout } = run(["check", "--format", "json"], { cwd: sources.root, env: { STALLCHECK_CXX: sources.path("none") } });
  const { findings, problems } = JSON.parse(stdout);
  assert.deepEqual(findings.map(({ file }) => file), ["c.js"]);
  assert.equal(problems.length, 1);
  assert.match(problems[0].message, /2 C and C\+\+ files were not checked.*libclang-19-dev/);
});

test("an edit sends exactly the units that depend on it through Clang again", () => {
  const sources = project({
    "compile_flags.txt": "-Ifirst\n-Isecond\n",
    "first/other.h": "",
    "second/mode.h": '#include "slow.h"\n#include <unistd.h>\n',
    "second/slow.h": "#define SLOW 0\n",
    "a.c": loop("#include <mode.h>", "if (SLOW) sleep(1);"),
    "b.c": "#include <slow.h>\n",
    "c.c": '#if __has_include("extra.h")\n#endif\n',
  });
  const after = (edit) => checkThrough(sources.write(edit));
  assert.deepEqual(after({}).parsed, ["a.c", "b.c", "c.c"]);
  assert.deepEqual(after({}).parsed, []);
  assert.deepEqual(after({ "second/slow.h": "#define SLOW 0\n", "first/other.h": "int unused;" }).parsed, []);

  const edited = after({ "second/slow.h": "#define SLOW 1\n" });
  assert.deepEqual(edited.parsed, ["a.c", "b.c"]);
  assert.deepEqual(edited.findings.map(brief), found("a.c"));
  assert.deepEqual(after({}), { ...edited, parsed: [] });

  const shadowed = after({ "first/mode.h": "#define SLOW 0\n" });
  assert.deepEqual(shadowed.parsed, ["a.c"]);
  assert.deepEqual(shadowed.findings, []);
  assert.deepEqual(after({ "extra.h": "" }).parsed, ["c.c"]);
  assert.deepEqual(after({ "compile_flags.txt": "-Ifirst\n-Isecond\n-Wall\n" }).parsed, []);
  assert.deepEqual(after({ "compile_flags.txt": "-Ifirst\n-Isecond\n-DX\n" }).parsed, ["a.c", "b.c", "c.c"]);
});

test("a copy of a library inside the project is still that library", () => {
  const sources = project({
    "vendor/uv.h": "typedef void (*uv_timer_cb)(void*);\nint uv_timer_start(void*, uv_timer_cb, int, int);\n",
    "a.c": `#include <unistd.h>
#include "vendor/uv.h"
static void tick(void* timer) {
  sleep(1);
}
int main(void) { uv_timer_start(0, tick, 1, 1); }
`,
  });
  assert.deepEqual(sources.findings(), found("a.c"));
});

test("the commands of a table and the handlers that a loop dispatches are entry points", () => {
  const { stdout } = run(["entries", "--no-cache", "--format", "json", "--root", "."], { cwd: new URL("cases/command-table", import.meta.url) });
  const names = JSON.parse(stdout).entries.map(({ name }) => name);
  assert.deepEqual(names.sort(), ["command get", "command save", "epoll_wait loop", "handler on_readable"]);
});

test("a model describes a function of the project", () => {
  const sources = project({ "a.c": loop("static void flush_all(void) {}", "flush_all();") });
  assert.deepEqual(sources.findings(), []);
  sources.write({
    "stallcheck.toml": 'models = ["own.toml"]\n',
    "own.toml": 'library = "own"\n[[api]]\npath = "cxx:flush_all"\nblocks = { kind = "file" }\n',
  });
  assert.deepEqual(sources.findings(), found("a.c"));
});

test("--entry names a C file whose functions serve", () => {
  const sources = project({ "a.c": "#include <unistd.h>\nvoid on_request(void)\n{\n  sleep(1);\n}\n" });
  assert.deepEqual(sources.findings("--level", "warning"), []);
  assert.deepEqual(sources.findings("--entry", "a.c"), found("a.c"));
});

test("when most sources lack a header, the first problem says how to make a database", () => {
  const lacking = '#include "absent.h"\n';
  const { problems } = project({ "a.c": lacking, "b.c": lacking, "c.c": sleeper }).json("check");
  assert.equal(problems[0].file, ".");
  assert.match(problems[0].message, /2 of 3 C and C\+\+ sources lack a header.*CMAKE_EXPORT_COMPILE_COMMANDS/);
});

test("a missing stallcheck-cxx fails --strict for any PATH", () => {
  const sources = project({ "stallcheck.toml": "", "a.c": "", "b.c": sleeper });
  const { status } = run(["check", "--strict", "b.c"], { cwd: sources.root, env: { STALLCHECK_CXX: sources.path("none") } });
  assert.notEqual(status, 0);
});

test("units that share a precompiled preamble give the findings that they give alone", () => {
  const unit = (name) => `#include <thread>\n#include <vector>\nvoid ${name}() {\n  std::this_thread::sleep_for(std::chrono::seconds(1));\n}\n`;
  const names = ["a", "b", "c", "d"];
  const sources = project({
    ...Object.fromEntries(names.map((name) => [`${name}.cpp`, unit(name)])),
    "main.cpp": loop("void a(), b(), c(), d();", "a(); b(); c(); d();"),
    "own.cpp": "#define SHOP_VERSION 2\n#include <vector>\n",
    "configured.cpp": "#define _GLIBCXX_DEBUG\n#include <vector>\n",
  });
  const { findings, problems, parsed } = checkThrough(sources, 'echo "$*" >> "$(dirname "$0")/arguments"');
  assert.deepEqual(problems, []);
  assert.deepEqual(findings.map(brief), names.flatMap((name) => found(`${name}.cpp`)));
  const sharers = sources.tools.read("arguments").match(/\w+(?=\.cpp.*-include-pch)/g);
  assert.deepEqual(sharers.sort(), [...names, "own"]);
  assert.equal(parsed.filter((name) => name.endsWith(".cpp")).length, 7);
});

test("with no database, pkg-config gives the folder of an installed package's header", () => {
  const installed = project({ "include/nap/nap.h": "#include <unistd.h>\n#define NAP() sleep(1)\n" });
  installed.write({ "nap.pc": `Name: nap\nDescription: naps\nVersion: 1\nCflags: -I${installed.path("include/nap")}\n` });
  const sources = project({ "server.c": loop("#include <nap.h>", "NAP();") });
  const check = (env) => JSON.parse(run(["check", "--no-cache", "--format", "json"], { cwd: sources.root, env }).stdout);
  assert.match(check({}).problems.at(-1).message, /nap\.h/);
  const { findings, problems } = check({ PKG_CONFIG_LIBDIR: installed.root });
  assert.deepEqual([findings.map(({ line }) => line), problems], [[4], []]);
});

test("a command's cost holds its own pass, and not what lies behind many tests", () => {
  const sources = project({
    "server.c": `#include <stdlib.h>
      #include <sys/epoll.h>
      struct key { struct key *next; int hits; } *keys;
      int state;
      static void add(void) { struct key *key = malloc(sizeof *key); key->next = keys; keys = key; }
      static void list(void) { for (struct key *key = keys; key; key = key->next) key->hits++; }
      static void panic(void) { if (state == 3) list(); }
      static void fail(void) { if (state == 2) panic(); }
      static void ping(void) { if (state == 1) fail(); }
      struct command { const char *name; void (*run)(void); } commands[] = {{"add", add}, {"list", list}, {"ping", ping}};
      int main(void) { for (;;) commands[epoll_wait(0, 0, 8, -1)].run(); }`,
  });
  const { routes } = sources.json("costs");
  const growthOf = (name) => routes.find(({ entry }) => entry.name === name).growth;
  assert.deepEqual([growthOf("command list"), growthOf("command ping")], ["n", "1"]);
});

test("an edit to a counter keeps the solution of linking, with its call through a pointer in another file", () => {
  const files = (turns) => ({
    "work.c": `#include <unistd.h>
static void nap(void) { for (int turn = 0; turn < ${turns}; turn++) {} sleep(1); }
void (*handler)(void) = nap;
`,
    "main.c": `#include <uv.h>
extern void (*handler)(void);
static void tick(uv_timer_t* timer) { handler(); }
int main(void) { uv_timer_t timer; uv_timer_start(&timer, tick, 1, 1); return uv_run(uv_default_loop(), UV_RUN_DEFAULT); }
`,
  });
  const app = project(files("3"));
  const check = cachedRuns(app);
  assert.deepEqual(check("check"), { solved: 1, restored: 0 });
  app.write(files("3 + 4"));
  assert.deepEqual(check("check"), { solved: 0, restored: 1 });
  assert.match(app.findings().join(), /work\.c:2 (warning|error) sync-call/);
});
