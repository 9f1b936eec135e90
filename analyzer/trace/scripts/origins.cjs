// Tells on whose behalf this thread is running: a request's, a repeating timer's, or nobody's that is known yet.
//
// Async hooks carry that from callback to callback, but cost a light route about a tenth of its time. So they run only
// for a while: when a server starts, and from the middle of a stall. Work that began while they were off is followed
// forwards instead, and belongs to the request that it goes on to answer.
"use strict";

const { AsyncResource, createHook, executionAsyncResource } = require("node:async_hooks");
const { isPromise } = require("node:util").types;

const { now } = require("./gauges.cjs");
const { Requests, requestReadBy } = require("./requests.cjs");

// How many calls of the hooks a start or a stall pays for.
const ALLOWANCE = 50_000;
// The hooks would lengthen a long chain of promises several times over, so they give up on one.
const LONGEST_CHAIN = 10_000;
// Requests share these, so the one that happened to open them does not own their callbacks.
const SHARED = new Set(["TCPWRAP", "TLSWRAP", "UDPWRAP", "HTTP2SESSION", "MESSAGEPORT", "WORKER"]);

/**
 * @typedef {import('./requests.cjs').Request} Request
 *
 * @typedef {object} Origin
 * @property {number} id
 * @property {number} ms how long it has run
 * @property {Request} [request]
 * @property {string} [timer] the name of a repeating timer's function
 * @property {number} [answeredIn] the task in which its answer showed `request`, when it was not known from the start
 *
 * @typedef {{origin: Origin, from: number, to: number, ms: number}} Slice a time in which one origin ran
 */

/**
 * Whether its callback runs as part of another's task, and not straight from the event loop.
 * @param {object} resource
 */
const isWithinTask = (resource) =>
  isPromise(resource) || resource instanceof AsyncResource || (resource.constructor === Object && "callback" in resource);

class Origins {
  /** @type {Origin | undefined} */
  current;
  /** @type {WeakMap<object, Origin>} by asynchronous resource and by request */
  #origins = new WeakMap();
  /** @type {(Origin | undefined)[]} those that nested callbacks have set aside */
  #outer = [];
  /** @type {Slice[]} */
  #slices = [];
  /** @type {object | undefined} */
  #lastPipe;
  #since = now();
  #excusedMs = 0;
  #lastId = 0;
  #task = 0;
  #allowance = 0;
  #chain = 0;
  #following = false;
  #inLongGap = false;
  #budgetMs;
  #onAnswer;
  #requests = new Requests(
    (request) => this.#following && this.#switchTo(this.#originOfRequest(request)),
    (request) => this.#answered(request),
  );
  #hook = createHook({
    init: (_id, type, _trigger, resource) => this.#created(type, resource),
    before: () => this.#entered(executionAsyncResource()),
    after: () => this.#left(executionAsyncResource()),
  });

  /**
   * @param {number} budgetMs
   * @param {(origin: Origin) => void} onAnswer called when more may be known about an origin's request
   */
  constructor(budgetMs, onAnswer) {
    this.#budgetMs = budgetMs;
    this.#onAnswer = onAnswer;
  }

  /** @param {import('node:net').Server} server */
  listening(server) {
    this.#requests.watch(server);
    this.#allowance = ALLOWANCE;
    this.#follow();
  }

  /** Called on top of whatever is running, once the gap since the last heartbeat has become long. */
  interrupted() {
    if (this.#inLongGap) return;
    this.#inLongGap = true;
    this.#chain = 0;
    this.current ??= this.#originOfTask(executionAsyncResource());
    this.#follow();
  }

  /** @param {number} ms the tracer's own work */
  leaveOut(ms) {
    this.#excusedMs += ms;
  }

  /**
   * @param {boolean} stalled
   * @returns {Slice[]} who ran in the gap that ends here
   */
  closeGap(stalled) {
    if (this.current) this.#closeSlice();
    if (stalled) this.#allowance = ALLOWANCE;
    this.#inLongGap = false;
    if (this.#allowance > 0) this.#follow();
    else this.#stop();
    if (!this.#following) this.current = undefined;
    return this.#slices.splice(0);
  }

  /** @param {number} at */
  openGap(at) {
    this.#since = at;
    this.#excusedMs = 0;
  }

  #follow() {
    if (this.#following) return;
    this.#following = true;
    this.#outer.length = 0;
    this.#requests.follow();
    this.#hook.enable();
  }

  #stop() {
    if (!this.#following) return;
    this.#hook.disable();
    this.#requests.ignore();
    this.#following = false;
  }

  #charge() {
    this.#allowance--;
    if (++this.#chain > LONGEST_CHAIN) this.#stop();
  }

  /**
   * @param {string} type
   * @param {object} resource
   */
  #created(type, resource) {
    if (type === "PIPEWRAP") this.#lastPipe = resource;
    // A pipe that connects is a socket, and no child's output.
    if (type === "PIPECONNECTWRAP" && this.#lastPipe) this.#origins.delete(this.#lastPipe);
    if (this.current && !SHARED.has(type)) this.#origins.set(resource, this.current);
    this.#charge();
  }

  /** @param {any} resource */
  #entered(resource) {
    if (isWithinTask(resource)) {
      if (resource instanceof AsyncResource) this.#outer.push(this.current);
      this.#switchTo(this.#origins.get(resource) ?? this.current);
    } else {
      this.#task++;
      this.#chain = 0;
      this.#switchTo(this.#originOfTask(resource));
    }
    // An idle server keeps its allowance.
    if (!resource._repeat) this.#charge();
  }

  /** @param {object} resource */
  #left(resource) {
    if (resource instanceof AsyncResource && this.#outer.length > 0) this.#switchTo(this.#outer.pop());
  }

  /**
   * @param {any} resource
   * @returns {Origin}
   */
  #originOfTask(resource) {
    const request = requestReadBy(resource);
    if (request) return this.#originOfRequest(request);
    if (resource._repeat) return { id: ++this.#lastId, ms: 0, timer: String(resource._onTimeout?.name ?? "") };
    const origin = this.#origins.get(resource);
    // Unknown work is carried into further tasks only when it was slow, or all that start-up made would be one origin.
    if (origin && origin.answeredIn === undefined) {
      if (origin === this.current) this.#closeSlice();
      if (origin.request || origin.timer !== undefined || origin.ms >= this.#budgetMs / 2) return origin;
    }
    return { id: ++this.#lastId, ms: 0 };
  }

  /** @param {Request} request */
  #originOfRequest(request) {
    const origin = this.#origins.get(request) ?? { id: ++this.#lastId, ms: 0, request };
    this.#origins.set(request, origin);
    return origin;
  }

  /** @param {Request} request */
  #answered(request) {
    const origin = this.current;
    if (!origin || origin.timer !== undefined) return;
    if (origin.answeredIn === undefined && !origin.request) {
      origin.request = request;
      origin.answeredIn = this.#task;
    } else if (this.#following && origin.answeredIn === this.#task && origin.request !== request) {
      // One event woke several requests, and any of them may have been the slow one.
      origin.request = undefined;
    }
    this.#onAnswer(origin);
  }

  /** @param {Origin | undefined} origin */
  #switchTo(origin) {
    if (origin === this.current) return;
    this.#closeSlice();
    this.current = origin;
  }

  #closeSlice() {
    const [origin, from, to] = [this.current, this.#since, now()];
    const ms = to - from - this.#excusedMs;
    this.openGap(to);
    if (!origin) return;
    origin.ms += ms;
    this.#slices.push({ origin, from, to, ms });
  }
}

module.exports = { Origins };
