// For tests that act on the program while it runs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { environment, program } from "../support/project.mjs";

/** Starts the program as a shell would, in a process group of its own. */
export function start(args, { env, ...options } = {}) {
  const child = spawn(program, args, { env: { ...environment, ...env }, detached: true, ...options });
  const self = { child, stdout: "", stderr: "", ended: once(child, "close") };
  child.stdout.on("data", (text) => (self.stdout += text));
  child.stderr.on("data", (text) => (self.stderr += text));
  return self;
}

export async function until(condition) {
  for (let tries = 0; tries < 3000; tries++) {
    if (condition()) return;
    await sleep(20);
  }
  assert.fail(`it never became true that ${condition}`);
}

export function isRunning(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
