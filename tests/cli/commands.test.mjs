import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import test from "node:test";
import { environment, program, project, run } from "../support/project.mjs";
import { acrossFiles, errs, server, warns } from "../support/route.mjs";

const warned = project({ "app.js": server(warns) });

test("the status follows --fail-on, whatever is shown", () => {
  const both = project({ "app.js": server(warns, errs) });
  assert.equal(project({ "app.js": server() }).run().status, 0);
  assert.equal(warned.run().status, 1);
  assert.equal(warned.run("--level", "error").status, 1);
  assert.equal(warned.run("--fail-on", "error").status, 0);
  assert.equal(both.run("--fail-on=error").status, 1);
  assert.equal(both.run("--fail-on", "never").status, 0);
  assert.deepEqual(both.findings("--level", "error"), ["app.js:5 error sync-call"]);
});

test("check runs when no command is named", () => {
  assert.deepEqual(warned.run("app.js"), warned.run("check", "app.js"));
  assert.deepEqual(warned.run("--rule", "sync-call", "app.js"), warned.run("check", "--", "app.js"));
});

test("wrong usage gives one clear line and status 2", () => {
  for (const [args, message] of [
    [["missing.js"], /cannot read `missing.js`: no such file/],
    [["chek"], /did you mean `check`/],
    [["--formt", "json"], /unknown option `--formt`; did you mean `--format`/],
    [["--format", "xml"], /`xml`; expected one of: text, json/],
    [["--format"], /--format/],
    [["--output", "--strict"], /--output/],
    [["--rule", "sync-cal"], /unknown rule `sync-cal`; did you mean `sync-call`/],
    [["--skip-rule", "none"], /unknown rule `none`/],
    [["--budget", "10ms"], /--budget takes a number above 0/],
    [["--jobs", "1.5"], /--jobs takes a whole number/],
    [["--root", "app.js"], /not a folder/],
    [["--root", ".", ".."], /outside the root/],
    [["--config", "none.toml"], /cannot read none.toml/],
    [["--baseline", "none.json"], /cannot read none.json/],
    [["--output", "none/out.json"], /cannot write none\/out.json/],
    [["--exclude", "!a"], /negated/],
    [["-"], /--stdin-filename/],
    [["explain"], /usage: stallcheck explain RULE/],
    [["explain", "nothing"], /unknown rule `nothing`/],
    [["rules", "extra"], /does not take `extra`/],
    [["why", "app.js"], /FILE:LINE/],
    [["why", "app.js:99"], /line 99 of app.js holds no code/],
    [["\x1b[2J.js"], /`\\u\{1b\}\[2J.js`/],
  ]) {
    const { status, stdout, stderr } = warned.run(...args);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    assert.match(stderr, /^stallcheck: [^\n]+\n$/);
    assert.match(stderr, message);
  }
});

test("rules can be chosen and skipped", () => {
  assert.deepEqual(warned.findings("--rule", "nested-loop"), []);
  assert.deepEqual(warned.findings("--skip-rule", "sync-call"), []);
  assert.equal(warned.findings("--rule", "nested-loop", "--rule", "sync-call").length, 1);
});

test("a problem goes to standard error, and fails only under --strict", () => {
  const broken = project({ "app.js": server(), "old.js": "\nfunction (((\n" });
  const { status, stdout, stderr } = broken.run();
  assert.equal(status, 0);
  assert.match(stderr, /^problem: old.js:2: /);
  assert.match(stdout, /Analysed 2 files: 1 entry point \(express 1\), 1 problem\./);
  assert.equal(broken.run("--strict").status, 1);
  assert.equal(broken.run("--strict", "app.js").status, 0);
});

test("--entry names handlers, and says when it names nothing", () => {
  const plugin = project({ "lib/load.js": acrossFiles["lib/load.js"] });
  assert.match(plugin.run().stdout, /^note\[sync-call\][^]*No entry point was recognised[^]*--entry GLOB/);
  assert.deepEqual(plugin.findings("--entry", "lib/*.js"), ["lib/load.js:3 warning sync-call"]);
  assert.match(plugin.run("--entry", "src/*.js").stderr, /--entry `src\/\*.js` matches no file/);
});

test("entries lists those under PATH", () => {
  const two = project({ "a.js": server(), "b.js": server() });
  assert.match(two.run("entries").stdout, /^http +express +GET \/page +a.js:3:/);
  const { entries } = two.json("entries", "b.js");
  assert.deepEqual(
    entries.map(({ name, file, line }) => [name, file, line]),
    [["GET /page", "b.js", 3]],
  );
});

test("why gives the path to a line, also for a place copied from a report", () => {
  const app = project(acrossFiles);
  const { status, stdout } = app.run("why", "lib/load.js:3");
  assert.equal(status, 0);
  assert.match(stdout, /serving[^]*readFileSync[^]*GET \/page/);
  assert.equal(app.run("why", "lib/load.js:3:6").stdout, stdout);
  assert.equal(app.json("why", "lib/load.js:3").entry.name, "GET /page");
});

test("every rule is listed and has a page", () => {
  const { rules } = warned.json("rules");
  assert.ok(rules.some(({ id }) => id === "sync-call"));
  for (const { id, summary } of rules) {
    assert.ok(warned.run("rules").stdout.includes(summary));
    assert.ok(warned.run("explain", id).stdout.includes(id));
  }
});

test("unsaved text is analysed within its project", () => {
  const app = project({ ...acrossFiles, "app.js": server() });
  const check = (name, input) => run(["--stdin-filename", name, "--format", "json"], { cwd: app.root, input });
  for (const name of ["app.js", "new.js"]) {
    const [finding] = JSON.parse(check(name, acrossFiles["app.js"]).stdout).findings;
    assert.deepEqual([finding.file, finding.severity, finding.entry.file], ["lib/load.js", "warning", name]);
  }
  assert.equal(check("app.js", "").status, 0);
  assert.match(check("app.js", Buffer.alloc((32 << 20) + 1, " ")).stderr, /limit of 32 MB/);
});

test("colour needs a terminal or a request", () => {
  const onTerminal = (env) =>
    spawnSync("script", ["-qec", '"$PROGRAM"', "/dev/null"], {
      cwd: warned.root,
      env: { ...environment, PROGRAM: program, TERM: "xterm", ...env },
    }).stdout;
  assert.ok(!warned.run().stdout.includes("\x1b["));
  assert.ok(warned.run("--color", "always").stdout.includes("\x1b[1;33m"));
  assert.ok(onTerminal({}).includes("\x1b[1;33m"));
  assert.ok(!onTerminal({ NO_COLOR: "1" }).includes("\x1b[1;33m"));
});

test("a slow run shows its progress on a terminal, and wipes it", async () => {
  const app = project();
  spawnSync("mkfifo", [app.path("slow.js")]);
  let writer = fs.openSync(app.path("slow.js"), "r+"); // the read lasts until this is closed
  const env = { ...environment, PROGRAM: program, TERM: "xterm" };
  const child = spawn("script", ["-qec", '"$PROGRAM" --color never slow.js', "/dev/null"], { cwd: app.root, env });
  let screen = "";
  for await (const chunk of child.stdout) {
    screen += chunk;
    if (writer && screen.includes("stallcheck: ")) writer = fs.closeSync(writer);
  }
  assert.match(screen, /stallcheck: reading 0 of 1 files/);
  assert.ok(screen.includes("\r\x1b[KNo findings."), screen);
});

test("--timings leaves the results alone", () => {
  const { stdout, stderr } = warned.run("--timings");
  assert.equal(stdout, warned.run().stdout);
  assert.match(stderr, /^parse +\d[^]*^total +\d/m);
  for (const row of stderr.trimEnd().split("\n").slice(1)) assert.match(row, /^\D+\d{1,6}\.\d +\d{1,6}\.\d$/);
});

test("--output replaces a file whole, through a link, or not at all", () => {
  const app = project({ "app.js": server(warns, errs), "out/real.json": "old" });
  fs.symlinkSync("real.json", app.path("out/link.json"));
  const args = ["--format", "sarif", "--no-cache", "--output", "out/link.json"];
  const limited = spawnSync("sh", ["-c", 'ulimit -f 1; exec "$@"', "sh", program, ...args], { cwd: app.root });
  assert.equal(limited.status, 2);
  assert.equal(app.read("out/real.json"), "old");
  assert.deepEqual(fs.readdirSync(app.path("out")), ["link.json", "real.json"]);

  assert.deepEqual(app.run(...args), { status: 1, stdout: "", stderr: "" });
  assert.equal(app.read("out/real.json"), app.run("--format", "sarif").stdout);
});

test("a full disk gives status 2", () => {
  const { status, stderr } = run([], { cwd: warned.root, stdio: ["ignore", fs.openSync("/dev/full", "w"), "pipe"] });
  assert.equal(status, 2);
  assert.match(stderr, /no space left/);
});

test("a closed pipe leaves the status of the findings", async () => {
  const child = spawn(program, ["--stdin-filename", "app.js"], { cwd: warned.root, env: environment });
  child.stdout.destroy();
  child.stdin.end(server(warns));
  assert.deepEqual(await once(child, "exit"), [1, null]);
});
