// `trace` has every Node.js process load this first, through NODE_OPTIONS.
"use strict";

const { readFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const { isMainThread } = require("node:worker_threads");

// These only start the program, and their own stalls are nobody's concern.
const LAUNCHER = /^(npm|npx|yarn|pnpm|pnpx|corepack)(-cli|-[\d.]+)?(\.[cm]?js)?$/;

if (isMainThread) {
  try {
    /** @type {{budgetMs: number, option: string}} */
    const { budgetMs, option } = JSON.parse(readFileSync(join(__dirname, "settings.json"), "utf8"));
    require("./children.cjs").traceChildren(option);
    if (!LAUNCHER.test(basename(process.argv[1] ?? ""))) {
      require("./recorder.cjs").record(join(__dirname, `${process.hrtime.bigint()}-${process.pid}`), budgetMs);
    }
  } catch (error) {
    // The process that `node --test` or `node --watch` starts is a launcher too, and has no inspector.
    const launcher = process.execArgv.some((option) => /^--(test|watch)/.test(option));
    if (!launcher) console.error(`stallcheck: process ${process.pid} is not traced: ${error}`);
  }
}
