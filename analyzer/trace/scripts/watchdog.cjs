// A worker thread that watches the heartbeat. A loop that is stuck or killed cannot report on itself, so this keeps
// the status file current, and interrupts a stalled thread to have it note where it is.
"use strict";

const { renameSync, writeFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { workerData } = require("node:worker_threads");

const { Gauges, now } = require("./gauges.cjs");

const STATUS_EVERY_MS = 250;
const STUCK_STATUS_EVERY_MS = 20;
// Several requests may stall in one turn, and each needs a snapshot. Past this many budgets they grow rarer.
const WATCHED_BUDGETS = 20;

/** @type {{memory: SharedArrayBuffer, statusFile: string, budgetMs: number, expression: string}} */
const { memory, statusFile, budgetMs, expression } = workerData;
const gauges = new Gauges(memory);

// Node prints a notice if it exits with such a session open, so this one does not wait for its answer.
function interrupt() {
  const session = new Session();
  session.connectToMainThread();
  session.post("Runtime.evaluate", { expression, silent: true });
  session.disconnect();
}

let watchedGap = -1;
let interruptAtMs = 0;
let writtenAt = 0;

// Each wake-up costs the program CPU time, so this sleeps until the present gap could have become long.
function look() {
  if (gauges.gap !== watchedGap) [watchedGap, interruptAtMs] = [gauges.gap, budgetMs / 2];
  const { gapMs } = gauges;
  if (gapMs >= interruptAtMs) {
    interruptAtMs = gapMs + (gapMs < WATCHED_BUDGETS * budgetMs ? budgetMs : gapMs) / 2;
    interrupt();
  }
  if (gapMs >= budgetMs || now() - writtenAt >= STATUS_EVERY_MS) {
    writtenAt = now();
    writeFileSync(`${statusFile}.new`, JSON.stringify(gauges.status()));
    renameSync(`${statusFile}.new`, statusFile);
  }
  setTimeout(look, Math.min(interruptAtMs - gapMs, gapMs < budgetMs ? STATUS_EVERY_MS : STUCK_STATUS_EVERY_MS));
}

look();
