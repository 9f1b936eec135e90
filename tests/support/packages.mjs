import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** Installs what the lock file of `folder` pins, unless that was done already. For the slow checks and benchmarks. */
export function installPackages(folder) {
  const [lock, installed] = ["package-lock.json", "node_modules/.installed-lock.json"].map((name) => path.join(folder, name));
  if (fs.existsSync(installed) && fs.readFileSync(installed).equals(fs.readFileSync(lock))) return;
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], { cwd: folder });
  fs.copyFileSync(lock, installed);
}
