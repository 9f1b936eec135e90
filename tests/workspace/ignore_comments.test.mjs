import assert from "node:assert/strict";
import test from "node:test";
import { project } from "../support/project.mjs";
import { server, warns } from "../support/route.mjs";

function check(statements, ...args) {
  const { findings, problems, summary } = project({ "app.js": server(...statements) }).json(...args);
  return {
    lines: findings.map(({ line }) => line),
    problems: problems.map(({ line, message }) => `${line}: ${message}`).join("\n"),
    silenced: summary.silenced,
  };
}

test("a comment covers its own line or, standing alone, the next", () => {
  const comment = "stallcheck-ignore sync-call -- small file";
  for (const statements of [
    [`${warns} // ${comment}`],
    [`/* ${comment} */ ${warns}`],
    [`// ${comment}`, warns],
    [`// ${comment}\r`, warns],
    [`// ${comment},`, "// and read once a day", warns],
    ["/**", ` * ${comment}`, " */", warns],
  ]) {
    assert.deepEqual(check([...statements, warns]), { lines: [4 + statements.length], problems: "", silenced: 1 });
  }
});

test("a comment can cover a file", () => {
  const statements = [warns, "// stallcheck-ignore-file sync-call -- an admin tool", warns];
  assert.deepEqual(check(statements), { lines: [], problems: "", silenced: 2 });
});

test("each rule of a comment must silence something, if that rule ran", () => {
  const statements = ["// stallcheck-ignore nested-loop, sync-call -- small", warns];
  assert.match(check(statements).problems, /^4: .*silences nothing: `nested-loop` finds nothing on line 5$/);
  assert.equal(check(statements, "--rule", "sync-call").problems, "");
});

test("faulty comments are problems", () => {
  for (const [comment, problem, lines] of [
    ["stallcheck-ignore sync-call", /gives no reason/, []],
    ["stallcheck-ignore sync-call --", /gives no reason/, []],
    ["stallcheck-ignore sync-cal -- small", /did you mean `sync-call`/, [5]],
    ["stallcheck-ignore -- small", /write `stallcheck-ignore RULE -- reason`/, [5]],
    ["stallcheck-ignore-next-line sync-call -- small", /write `stallcheck-ignore RULE -- reason`/, [5]],
    ["see the docs on stallcheck-ignore sync-call -- prose", /^$/, [5]],
  ]) {
    const result = check([`// ${comment}`, warns]);
    assert.match(result.problems, problem);
    assert.deepEqual(result.lines, lines, comment);
  }
});

test("text in a string silences nothing", () => {
  assert.deepEqual(check([`${warns} res.send("// stallcheck-ignore sync-call -- no");`]).lines, [4]);
});

test("--strict fails on a faulty comment, but not on one that has become needless", () => {
  const status = (comment) => project({ "app.js": server(`res.end(); // ${comment}`) }).run("--strict").status;
  assert.equal(status("stallcheck-ignore sync-call -- small"), 0);
  assert.equal(status("stallcheck-ignore sync-call"), 1);
});
