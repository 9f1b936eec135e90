// Starts the Express, Fastify and NestJS servers of servers/, and sends them requests on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";

import ts from "typescript";

import { installPackages } from "../../support/packages.mjs";
import { environment, project } from "../../support/project.mjs";

const CONNECTIONS = 32;
const sources = fileURLToPath(new URL("servers", import.meta.url));

export const scripts = { Express: "express.cjs", Fastify: "fastify.cjs", NestJS: "nest.mjs" };

/** A project with `files` and the pinned packages, which are installed at first use. */
function projectWithPackages(files) {
  installPackages(sources);
  const folder = project(files);
  fs.symlinkSync(path.join(sources, "node_modules"), folder.path("node_modules"));
  return folder;
}

export function serversProject() {
  const names = ["package.json", "work.cjs", "express.cjs", "fastify.cjs", "nest.mts"];
  const files = Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(sources, name), "utf8")]));
  const { outputText } = ts.transpileModule(files["nest.mts"], {
    fileName: "nest.mts",
    compilerOptions: {
      target: "es2022",
      module: "es2022",
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
      inlineSourceMap: true,
    },
  });
  return projectWithPackages({ ...files, "nest.mjs": outputText, "stallcheck.toml": 'exclude = ["nest.mjs"]\n' });
}

/** Node's own client costs more than these servers do, so ordinary requests are written by hand. */
async function connect(port) {
  const socket = net.connect(port, "127.0.0.1").setNoDelay();
  await once(socket, "connect");
  let answered, failed;
  socket.on("data", (bytes) => {
    if (bytes.toString("latin1", 0, 12) === "HTTP/1.1 200") answered();
    else failed(new Error(`the server answered ${bytes}`));
  });
  socket.on("error", (error) => failed?.(error)).on("close", () => failed?.(new Error("the server hung up")));
  const get = () =>
    new Promise((resolve, reject) => {
      [answered, failed] = [resolve, reject];
      socket.write("GET /rows/7 HTTP/1.1\r\nHost: localhost\r\n\r\n");
    });
  return { get, socket };
}

export async function startServer(folder, [name, ...args]) {
  const child = spawn(name, args, { cwd: folder.root, env: environment, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  const port = Number((await lines.next()).value);
  assert.ok(port > 0, `${args.at(-1)} did not start`);
  const connections = [];
  return {
    /** Sends ordinary requests on every connection for as long as `more()` holds. */
    async load(more) {
      for (let at = 0; at < CONNECTIONS; at++) {
        if (!connections[at]?.socket.writable) connections[at] = await connect(port);
      }
      await Promise.all(
        connections.map(async ({ get }) => {
          while (more()) await get();
        }),
      );
    },
    async plant({ method, path: target, ...plan }) {
      const body = method === "POST" ? JSON.stringify({ text: "x".repeat(80_000) }) : undefined;
      const url = `http://127.0.0.1:${port}${target}?${new URLSearchParams(plan)}`;
      const response = await fetch(url, { method, body, headers: body ? { "content-type": "application/json" } : {} });
      assert.ok(response.ok, await response.text());
    },
    /** `{ cpuUs, lengths }`: the CPU time of all its threads, and the length of each stall by its own clock. */
    async figures() {
      child.stdin.write("\n");
      return JSON.parse((await lines.next()).value);
    },
    async stop() {
      for (const { socket } of connections) socket.destroy();
      child.stdin.end();
      await closed;
    },
  };
}

/** A `more` for `load` that holds `count` times. */
export const times = (count) => () => count-- > 0;

const ROUTES = ["GET /reports/:name", "POST /imports/:name", "GET /shops/:shop/orders/:name"];
const SHAPES = ["sync", "awaited", "between", "callback", "pooled"];

/** Thirty in a row go through every route and shape, both in JavaScript and in a native call. */
export function plannedStall(index, ms) {
  const route = ROUTES[index % ROUTES.length];
  const [method, pattern] = route.split(" ");
  const target = pattern.replace(":shop", "north").replace(":name", `stall-${index}`);
  return { route, method, path: target, shape: SHAPES[index % SHAPES.length], native: index % 2 === 1, ms };
}

/** Sends each group of planned stalls at once, after `between` ordinary requests, and with those still going on. */
export async function plantUnderLoad(server, groups, between) {
  for (const group of groups) {
    await server.load(times(between));
    let planting = true;
    const load = server.load(() => planting);
    await Promise.all(group.map((plan) => server.plant(plan))).finally(() => (planting = false));
    await load;
  }
}
