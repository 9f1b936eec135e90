// The shipped fixtures that have a mechanical fix.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { program, project, repository } from "../support/project.mjs";

const NAMES = [
  "catastrophic-regex/exponential",
  "catastrophic-regex/trailing-space",
  "nested-loop/dedupe",
  "nested-loop/join",
  "nested-loop/libevent-dedupe",
  "nested-loop/spread-accumulator",
  "recursive-tick/endless-microtask",
  "recursive-tick/next-tick",
];
const hasClang = fs.existsSync(path.join(path.dirname(program), "stallcheck-cxx"));

export const fixable = NAMES.map((name) => {
  const isCxx = name.includes("libevent");
  const blocking = path.join(repository, "fixtures", name, isCxx ? "blocking.cpp" : "blocking.mjs");
  return { name, blocking, skip: isCxx && !hasClang };
});

/** The fixture's blocking form after `--fix`, which must leave no warning and no problem. */
export function fixedText({ blocking }) {
  const name = `server${path.extname(blocking)}`;
  const folder = project({ [name]: fs.readFileSync(blocking), "compile_flags.txt": "-std=c++20\n" });
  const { findings, problems } = folder.json("--fix", "--unsafe-fixes", "--level", "warning");
  assert.deepEqual([findings, problems], [[], []]);
  return folder.read(name);
}
