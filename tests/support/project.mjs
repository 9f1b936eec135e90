// Shared by the end-to-end tests: temporary projects, and runs of the program that STALLCHECK_BUILD names.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const program = path.resolve(process.env.STALLCHECK_BUILD ?? path.join(repository, "build"), "stallcheck");

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "stallcheck-test-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

// Keeps tests away from the user's cache and git settings, and from the repository of a hook that runs them.
export const environment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT_|NO_COLOR$|NODE_TEST_)/.test(name))),
  XDG_CACHE_HOME: path.join(scratch, "cache"),
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export function temporaryFolder() {
  return fs.mkdtempSync(path.join(scratch, "project-"));
}

/** Runs the program. Options are those of spawnSync, and `env` adds to the environment. */
export function run(args, { env, ...options } = {}) {
  const result = spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    timeout: 120_000,
    env: { ...environment, ...env },
    ...options,
  });
  assert.ifError(result.error);
  assert.equal(result.signal, null, `stallcheck ${args.join(" ")} was killed\n${result.stderr}`);
  return { status: result.status, stdout: result.stdout, stderr: result.stderr };
}

/** Makes a folder from `{ "relative/path": text or Buffer }`. It is removed when the tests end. */
export function project(files = {}) {
  const root = temporaryFolder();
  const self = {
    root,
    path: (name) => path.join(root, name),
    read: (name) => fs.readFileSync(self.path(name), "utf8"),
    write(more) {
      for (const [name, text] of Object.entries(more)) {
        fs.mkdirSync(path.dirname(self.path(name)), { recursive: true });
        fs.writeFileSync(self.path(name), text);
      }
      return self;
    },
    /** `{ status, stdout, stderr }` of the program, run in the project. */
    run: (...args) => run(args, { cwd: root }),
    /** The parsed output of a command with `--format json`, which must end with status 0 or 1. */
    json(...args) {
      const { status, stdout, stderr } = self.run(...args, "--format", "json");
      assert.ok(status === 0 || status === 1, `status ${status}\n${stderr}`);
      return JSON.parse(stdout);
    },
    /** The findings of `check`, each as "file:line severity rule". */
    findings: (...args) => self.json("check", ...args).findings.map(brief),
    git(...args) {
      const result = spawnSync("git", args, { cwd: root, env: environment, encoding: "utf8" });
      assert.equal(result.status, 0, `git ${args.join(" ")}\n${result.stderr}`);
      return result.stdout;
    },
    /** Commits everything, making the repository first if there is none. */
    commit() {
      self.git("init", "--quiet", "--initial-branch=main");
      self.git("add", "--all");
      self.git("commit", "--quiet", "--allow-empty", "--message=change");
      return self;
    },
  };
  return self.write(files);
}

export function brief({ file, line, severity, rule }) {
  return `${file}:${line} ${severity} ${rule}`;
}

/** A seeded source of whole numbers below `bound`, for property tests. */
export function randomInts(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}
