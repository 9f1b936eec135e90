// A worker thread that watches the heartbeat. A loop that is stuck or killed cannot report on itself, so this keeps
// the status file current, and interrupts a stalled main thread to have it note where it is.
"use strict";

const { renameSync, writeFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { workerData } = require("node:worker_threads");

const { Gauges, now } = require("./gauges.cjs");

const STATUS_EVERY_MS = 100;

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

function look() {
  if (gauges.gap !== watchedGap) [watchedGap, interruptAtMs] = [gauges.gap, budgetMs / 2];
  const { gapMs } = gauges;
  if (gapMs >= interruptAtMs) {
    interruptAtMs = gapMs * 1.5;
    interrupt();
  }
  if (gapMs < budgetMs && now() - writtenAt < STATUS_EVERY_MS) return;
  writtenAt = now();
  writeFileSync(`${statusFile}.new`, JSON.stringify(gauges.status()));
  renameSync(`${statusFile}.new`, statusFile);
}

setInterval(look, Math.min(budgetMs / 5, STATUS_EVERY_MS));
