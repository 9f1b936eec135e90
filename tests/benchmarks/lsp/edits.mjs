// Usage: node tests/benchmarks/lsp/edits.mjs PROJECT [EDITS]
// Types into the file that holds most of a project's entry points. It reports the time from each edit to its
// diagnostics, and the server's CPU time and resident memory, which it reads from Linux's /proc. Every tenth edit is
// followed by a whole analysis, as after a pause. It fails when the memory passes 1.3 times that of a cold check.
import fs from "node:fs";
import path from "node:path";
import { Editor, uriOf } from "../../support/editor.mjs";
import { run } from "../../support/project.mjs";
import { checkOf, measure } from "../measure.mjs";

const TARGET = 1.3;

const [folder, edits = "1000"] = process.argv.slice(2);
if (!folder) throw new Error("usage: edits.mjs PROJECT [EDITS]");
const root = path.resolve(folder);

const counts = new Map();
for (const { file } of JSON.parse(run(["entries", "--root", root, "--format", "json"]).stdout).entries) {
  counts.set(file, (counts.get(file) ?? 0) + 1);
}
if (counts.size === 0) throw new Error(`${root} has no entry point`);
const [[name]] = [...counts].sort((a, b) => b[1] - a[1]);
const text = fs.readFileSync(path.join(root, name), "utf8");
const uri = uriOf(path.join(root, name));

const editor = new Editor(["--root", root]);
const proc = (file) => fs.readFileSync(`/proc/${editor.server.pid}/${file}`, "utf8");
const megabytes = (field) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(proc("status"))[1]) / 1024;
const cpuMs = () => proc("stat").split(" ").slice(13, 15).reduce((sum, ticks) => sum + 10 * ticks, 0);

async function timeUntilAnalysed(send) {
  const start = performance.now();
  send();
  await editor.analysed(uri);
  return performance.now() - start;
}

await editor.initialize();
console.log(`opening ${name}: ${(await timeUntilAnalysed(() => editor.open(uri, text))).toFixed(0)} ms`);

const times = [];
const cpuBefore = cpuMs();
for (let edit = 1; edit <= edits; edit++) {
  // Each text is new, and moves every line, so nothing of the file can be reused.
  const edited = `const typed${edit} = ${edit};${"\n".repeat(1 + (edit % 5))}${text.replace(/^#!.*/, "")}`;
  times.push(await timeUntilAnalysed(() => editor.change(uri, edited)));
  if (edit % 10 === 0) await editor.settle();
  if (edit % Math.ceil(edits / 10) === 0) console.log(`after ${edit} edits: ${megabytes("VmRSS").toFixed(0)} MB, peak ${megabytes("VmHWM").toFixed(0)}`);
}
times.sort((a, b) => a - b);
const percentile = (share) => times[Math.floor(share * (times.length - 1))].toFixed(1);
const cpuPerEdit = ((cpuMs() - cpuBefore) / edits).toFixed(1);
console.log(`an edit: median ${percentile(0.5)} ms, 95th percentile ${percentile(0.95)} ms, ${cpuPerEdit} ms of CPU`);
const peak = megabytes("VmHWM");
await editor.close();
const cold = measure(...checkOf(root, "--no-cache")).megabytes;
console.log(`peak ${peak.toFixed(0)} MB, which is ${(peak / cold).toFixed(2)}x that of a cold check`);
process.exitCode = peak <= TARGET * cold ? 0 : 1;
