// Starts a fixture's server, and sees to it that neither it nor its children outlive this process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const START_LIMIT_MS = 20_000;
const KEPT_ERROR_CHARACTERS = 1500;

/** @type {Set<number>} */
const groups = new Set();

/** @param {number} group */
function killGroup(group) {
  if (!groups.delete(group)) return;
  try {
    process.kill(-group, "SIGKILL");
  } catch {
    // Every process of the group has ended already.
  }
}

process.on("exit", () => groups.forEach(killGroup));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) process.on(signal, () => process.exit(1));
// A parent that is killed outright can pass no signal on.
const parent = process.ppid;
setInterval(() => process.ppid === parent || process.exit(1), 100).unref();

/**
 * @param {string[]} command
 * @param {number} size
 */
export function startServer([program, ...args], size) {
  const env = { ...process.env, SIZE: String(size) };
  const child = spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const pid = child.pid ?? 0;
  if (pid) groups.add(pid);
  let errors = "";
  child.stderr.on("data", (text) => (errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS)));
  child.on("exit", () => killGroup(pid));
  /** @type {Promise<string>} */
  const ending = once(child, "close").then(
    ([status, signal]) => `the server ended with ${signal ?? `status ${status}`}\n${errors}`.trimEnd(),
    (error) => `the server could not start: ${error.message}`,
  );
  /** @type {Promise<number>} */
  const port = new Promise((resolve, reject) => {
    const silence = new Error('the server printed no line such as "listening on port 40123"');
    setTimeout(reject, START_LIMIT_MS, silence).unref();
    createInterface({ input: child.stdout }).on("line", (line) => {
      const found = /listening on .*\bport:? (\d+)/i.exec(line);
      if (found) resolve(Number(found[1]));
    });
  });
  return {
    pid,
    port,
    ending,
    async stop() {
      killGroup(pid);
      child.stdout.destroy();
      child.stderr.destroy();
      await ending;
    },
  };
}
