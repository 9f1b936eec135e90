// Shared by the tests of `trace`.

// Stalls here last twice the budget, and the budget is far above what a busy machine adds.
export const BUDGET = ["--budget", "300"];
export const TRACE = ["trace", ...BUDGET, "--format", "json", "--output", "report.json", "--"];

// The analyzer cannot see into `eval`, so nothing predicts this stall.
export const WORK = `function work() {
  const stop = process.uptime() + 0.6;
  for (let i = 0; i < 1000; i++) { eval("while (process.uptime() < stop);"); }
}`;

export function trace(folder, ...command) {
  const { status, stdout, stderr } = folder.run(...TRACE, ...command);
  return { status, stdout, stderr, ...JSON.parse(folder.read("report.json")) };
}

export const places = (stall) => stall.stack.map(({ file, line }) => `${file}:${line}`);
