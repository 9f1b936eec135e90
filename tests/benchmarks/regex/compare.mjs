// Usage: node compare.mjs PATTERNS.jsonl    (Linux)
// Runs recheck's native program and this stage on the same patterns, and compares CPU time and verdicts.
// A pattern without a label is slow when recheck says so and its input grows in V8, and linear when recheck finds it safe.
// Fails unless this stage needs a hundredth of the time, and at most 100 ms for any pattern.
import fs from "node:fs";
import { probe } from "../../regex/probe.mjs";
import { isSlow, readPatterns, share, show } from "./corpus.mjs";
import { measure } from "./v8.mjs";

process.env.RECHECK_BACKEND = "native";
const { check } = await import("recheck");

function cpuMsOfChild() {
  const kMsPerTick = 10;
  const child = fs.readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").trim();
  const [user, system] = fs.readFileSync(`/proc/${child}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * kMsPerTick;
}

function labelOf(pattern, { status, complexity, attack }) {
  if (status !== "vulnerable") return status === "safe" ? "linear" : null;
  return measure(pattern, attack, complexity.type === "exponential")?.exponent > 1.5 ? complexity.type : null;
}

const patterns = readPatterns();
const theirs = [];
for (const { source, flags } of patterns) theirs.push(await check(source, flags));
const theirMs = cpuMsOfChild();
const ours = probe(patterns);

const counts = { found: 0, missed: 0, "labelled linear": 0, "other class": 0, quiet: 0, unlabelled: 0 };
for (const [i, pattern] of patterns.entries()) {
  const label = pattern.label ?? labelOf(pattern, theirs[i]);
  const { status, witness } = ours[i];
  let outcome = isSlow(label) ? "missed" : "quiet";
  if (isSlow(status)) outcome = !isSlow(label) ? "labelled linear" : status === label ? "found" : "other class";
  if (!label) outcome = "unlabelled";
  ++counts[outcome];
  if (outcome === "found" || outcome === "quiet") continue;
  const growth = isSlow(status) && measure(pattern, witness, status === "exponential");
  const evidence = growth ? `, V8 takes ${growth.ms.toFixed(0)} ms at ${growth.length} characters, exponent ${growth.exponent.toFixed(1)}` : "";
  console.log(`${outcome}: ${show(pattern)} is ${status}${evidence}`);
}

const found = counts.found + counts["other class"];
const times = ours.map(({ cpuMs }) => cpuMs).sort((a, b) => a - b);
const ourMs = times.reduce((sum, ms) => sum + ms);
console.log(`${patterns.length} patterns, ${counts.unlabelled} without a label`);
console.log(`recall ${share(found, found + counts.missed)}, precision ${share(found, found + counts["labelled linear"])}`);
console.log(`another growth class: ${share(counts["other class"], found)}`);
console.log(`CPU: recheck ${theirMs} ms, stallcheck ${ourMs.toFixed(0)} ms, ${(theirMs / ourMs).toFixed(0)} times less`);
console.log(`one pattern: median ${times[times.length >> 1].toFixed(3)} ms, most ${times.at(-1).toFixed(1)} ms`);
process.exitCode = theirMs >= 100 * ourMs && times.at(-1) <= 100 ? 0 : 1;
