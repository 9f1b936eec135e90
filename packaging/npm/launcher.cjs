#!/usr/bin/env node
// Runs the program from the package for this platform, and ends as it does.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function findProgram() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `stallcheck-${platform}`;
  try {
    return process.env.STALLCHECK_PROGRAM || require.resolve(`${name}/bin/stallcheck`);
  } catch {
    /** @type {{optionalDependencies: Record<string, string>}} */
    const { optionalDependencies } = require(`${__dirname}/package.json`);
    return fail(
      name in optionalDependencies
        ? `the package ${name} is missing. Install stallcheck again without --omit=optional.`
        : `there is no ready-made stallcheck for ${platform}. Build it with tools/install from its source, ` +
            "and set STALLCHECK_PROGRAM to the installed program.",
    );
  }
}

const program = findProgram();
for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.kill(signal));
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
