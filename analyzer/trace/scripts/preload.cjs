// `trace` has every Node.js process and worker thread load this first, through NODE_OPTIONS.
"use strict";

const { readFileSync } = require("node:fs");
const { Server } = require("node:net");
const { basename, join } = require("node:path");
const { isMainThread, threadId } = require("node:worker_threads");

// These only start the program, and their own stalls are nobody's concern.
const LAUNCHER = /^(npm|npx|yarn|pnpm|pnpx|corepack)(-cli|-[\d.]+)?(\.[cm]?js)?$/;

/** @param {() => void} work */
function orSayWhyNot(work) {
  try {
    work();
  } catch (error) {
    // The process that `node --test` or `node --watch` starts is a launcher too, and has no inspector.
    const launcher = process.execArgv.some((option) => /^--(test|watch)/.test(option));
    const who = `${isMainThread ? "" : `thread ${threadId} of `}process ${process.pid}`;
    if (!launcher) console.error(`stallcheck: ${who} is not traced: ${error}`);
  }
}

/** @param {(server: Server) => void} notify */
function beforeListening(notify) {
  const { listen } = Server.prototype;
  Server.prototype.listen = function (/** @type {any[]} */ ...args) {
    orSayWhyNot(() => notify(this));
    return Reflect.apply(listen, this, args);
  };
}

orSayWhyNot(() => {
  /** @type {{budgetMs: number, option: string}} */
  const { budgetMs, option } = JSON.parse(readFileSync(join(__dirname, "settings.json"), "utf8"));
  const { Worker } = require("node:worker_threads"); // the watchdog needs one that is not traced
  require("./children.cjs").traceChildren(option);
  if (isMainThread && LAUNCHER.test(basename(process.argv[1] ?? ""))) return;
  require("./requests.cjs").watchDeclaredRoutes();

  const files = join(__dirname, `${process.hrtime.bigint()}-${process.pid}-${threadId}`);
  const record = () => require("./recorder.cjs").record(files, budgetMs, Worker);
  // A worker that does not listen is there to compute, so its long turns are no stalls.
  let recorder = isMainThread ? record() : undefined;
  beforeListening((server) => (recorder ??= record()).listening(server));
});
