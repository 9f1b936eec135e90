// What Node's HTTP servers, and the frameworks on top of them, can tell about a request.
"use strict";

const diagnostics = require("node:diagnostics_channel");

const LONGEST_PATH = 200;

/**
 * @typedef {object} Request as Node makes it, with what Express adds
 * @property {string} [method]
 * @property {string} [url]
 * @property {string} [originalUrl]
 * @property {string} [baseUrl]
 * @property {{path?: unknown}} [route]
 *
 * @typedef {{method: string, path: string, mount: string, pattern: string}} Description
 */

// Node drops a channel that nothing refers to.
const fastifyStarts = diagnostics.channel("fastify.initialization");
const requestStarts = diagnostics.channel("http.server.request.start");

/** @type {string[]} such as "GET /users/:id" */
const declaredRoutes = [];

// Fastify leaves no mark of the route on a request.
function watchDeclaredRoutes() {
  fastifyStarts.subscribe((/** @type {any} */ { fastify }) =>
    fastify.addHook("onRoute", (/** @type {{method: string | string[], url: string}} */ { method, url }) => {
      for (const one of [method].flat()) declaredRoutes.push(`${one} ${url}`);
    }),
  );
}

/**
 * A query may hold secrets, and so may the host of a request to a proxy.
 * @param {Request} request
 * @returns {Description}
 */
function describe({ method, url, originalUrl, baseUrl, route }) {
  const path = String(originalUrl ?? url ?? "")
    .split(/[?#]/, 1)[0]
    .replace(/^[a-z]+:\/\/[^/]*/i, "");
  return {
    method: String(method),
    path: path.length > LONGEST_PATH ? `${path.slice(0, LONGEST_PATH)}…` : path || "/",
    mount: typeof baseUrl === "string" ? baseUrl : "",
    pattern: typeof route?.path === "string" ? route.path : "",
  };
}

/**
 * The request that an asynchronous resource is reading, when it is a connection's parser.
 * @param {any} resource
 * @returns {Request | undefined}
 */
const requestReadBy = (resource) =>
  (resource.type === "HTTPINCOMINGMESSAGE" && resource.socket?.parser?.incoming) || undefined;

/**
 * @param {any} prototype of responses
 * @param {(request: Request) => void} answered
 */
function watchAnswers(prototype, answered) {
  for (const name of ["writeHead", "end"]) {
    const original = prototype[name];
    prototype[name] = function () {
      if (this.req) answered(this.req);
      return Reflect.apply(original, this, arguments);
    };
  }
}

class Requests {
  #watched = new WeakSet();
  #started;
  #answered;
  #onStart = (/** @type {any} */ { request }) => this.#started(request);

  /**
   * @param {(request: Request) => void} started called before a request's handlers, between `follow` and `ignore`
   * @param {(request: Request) => void} answered called as a response is written, always
   */
  constructor(started, answered) {
    this.#started = started;
    this.#answered = answered;
  }

  /** @param {import('node:net').Server} server one that is about to listen */
  watch(server) {
    const isHttp2 = "updateSettings" in server;
    const { prototype } = isHttp2 ? require("node:http2").Http2ServerResponse : require("node:http").ServerResponse;
    if (!this.#watched.has(prototype)) watchAnswers(prototype, this.#answered);
    if (isHttp2 && !this.#watched.has(server)) {
      server.prependListener("stream", (_, headers) =>
        this.#started({ method: headers[":method"], url: headers[":path"] }),
      );
    }
    this.#watched.add(prototype).add(server);
  }

  follow() {
    requestStarts.subscribe(this.#onStart);
  }

  ignore() {
    requestStarts.unsubscribe(this.#onStart);
  }
}

module.exports = { Requests, declaredRoutes, describe, requestReadBy, watchDeclaredRoutes };
