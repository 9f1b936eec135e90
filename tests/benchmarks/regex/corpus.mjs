import fs from "node:fs";

/** The patterns of the file named on the command line: one {source, flags, label?} a line. */
export function readPatterns() {
  if (process.argv.length !== 3) {
    console.error(`usage: node ${process.argv[1]} PATTERNS.jsonl`);
    process.exit(2);
  }
  return fs.readFileSync(process.argv[2], "utf8").trim().split("\n").map((line) => JSON.parse(line));
}

export const isSlow = (status) => status === "polynomial" || status === "exponential";
export const show = ({ source, flags }) => `/${source.slice(0, 100)}/${flags}`;
export const share = (part, whole) => `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})`;
