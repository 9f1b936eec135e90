import { execFileSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath } from "node:url";

const build = process.env.STALLCHECK_BUILD ?? fileURLToPath(new URL("../../build", import.meta.url));

/** Puts the requests to probe.cpp and returns its answers. */
export function probe(requests) {
  const input = requests.map((request) => JSON.stringify(request)).join("\n");
  const output = execFileSync(path.resolve(build, "regex_probe"), { input, encoding: "utf8", maxBuffer: 1 << 30 });
  return output.trimEnd().split("\n").map((line) => JSON.parse(line));
}
