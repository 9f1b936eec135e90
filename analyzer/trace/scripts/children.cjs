// A child or worker that is given an environment of its own would lose NODE_OPTIONS, and with it the tracer.
"use strict";

const childProcess = require("node:child_process");
const { syncBuiltinESMExports } = require("node:module");
const workerThreads = require("node:worker_threads");

const VARIABLE = "NODE_OPTIONS=";

/** @param {string} option what NODE_OPTIONS must hold */
function traceChildren(option) {
  /** @param {string | undefined} options */
  const withOption = (options) => (options?.includes(option) ? options : `${option} ${options ?? ""}`.trimEnd());

  // Every asynchronous way to start a child comes through here.
  const prototype = /** @type {any} */ (childProcess.ChildProcess.prototype);
  const { spawn } = prototype;
  prototype.spawn = function (/** @type {{envPairs?: string[]}} */ options) {
    const pairs = options?.envPairs;
    if (Array.isArray(pairs)) {
      const given = pairs.find((pair) => pair.startsWith(VARIABLE));
      options.envPairs = [
        ...pairs.filter((pair) => pair !== given),
        VARIABLE + withOption(given?.slice(VARIABLE.length)),
      ];
    }
    return spawn.call(this, options);
  };

  for (const name of /** @type {const} */ (["execFileSync", "execSync", "spawnSync"])) {
    /** @param {any} argument */
    const traced = (argument) =>
      argument?.env
        ? { ...argument, env: { __proto__: argument.env, NODE_OPTIONS: withOption(argument.env.NODE_OPTIONS) } }
        : argument;
    /** @type {ProxyHandler<any>} */
    const handler = { apply: (original, self, args) => Reflect.apply(original, self, args.map(traced)) };
    childProcess[name] = new Proxy(childProcess[name], handler);
  }

  workerThreads.Worker = new Proxy(workerThreads.Worker, {
    construct(original, [file, options], target) {
      const env = options?.env;
      const isOwn = typeof env === "object" && env !== null;
      const traced = isOwn ? { ...options, env: { ...env, NODE_OPTIONS: withOption(env.NODE_OPTIONS) } } : options;
      return Reflect.construct(original, [file, traced], target);
    },
  });
  syncBuiltinESMExports();
}

module.exports = { traceChildren };
