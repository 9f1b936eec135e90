import { fileURLToPath } from "node:url";

/** @typedef {{table: string, met: boolean}} Outcome a Markdown table, and whether its figures meet their target */

export const markdown = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

export const grouped = (number) => Math.round(number).toLocaleString("en-US");

export const duration = (ms) => `${ms < 100 ? ms.toFixed(1) : grouped(ms)} ms`;

/** When the module at `url` is the one that Node was started with, prints its outcome and fails if that is missed. */
export async function runAlone(url, benchmark) {
  if (fileURLToPath(url) !== process.argv[1]) return;
  const { table, met } = await benchmark();
  console.log(table);
  process.exitCode = met ? 0 : 1;
}
