// The loop's vital signs, in memory that its own thread writes and the watchdog's thread reads.
"use strict";

const hrtime = process.hrtime.bigint; // taken now, since test suites replace the clocks

/** Milliseconds on the clock that CPU profiles use too. */
const now = () => Number(hrtime()) / 1e6;

// Lags are counted in buckets that are 2% wide, from 0.01 ms to about an hour.
const BUCKETS = 1000;
const BUCKET_RATIO = 1.02;
const SMALLEST_MS = 0.01;

// A gap is the time since the last heartbeat. Each has a number; the tracer's own work moves its start on.
const GAP = 0;
const GAP_START = 1;
const BUSY_MS = 2;
const TOTAL_MS = 3;
const MAX_LAG_MS = 4;
const FIELDS = 5;

/**
 * @typedef {object} Status
 * @property {number} at
 * @property {number} gap
 * @property {number} gapMs
 * @property {number} busyMs
 * @property {number} totalMs
 * @property {number} p99Ms
 * @property {number} maxMs
 */

class Gauges {
  constructor(memory = new SharedArrayBuffer((FIELDS + BUCKETS) * Float64Array.BYTES_PER_ELEMENT)) {
    this.memory = memory;
    this.fields = new Float64Array(memory, 0, FIELDS);
    this.lags = new Float64Array(memory, this.fields.byteLength);
  }

  get gap() {
    return this.fields[GAP];
  }

  get gapMs() {
    return now() - this.fields[GAP_START];
  }

  openGap() {
    this.fields[GAP_START] = now();
    this.fields[GAP]++;
  }

  /** @param {number} ms */
  leaveOut(ms) {
    this.fields[GAP_START] += ms;
  }

  /**
   * @param {number} totalMs
   * @param {number} busyMs
   * @param {number} lagMs
   */
  count(totalMs, busyMs, lagMs) {
    this.fields[TOTAL_MS] += totalMs;
    this.fields[BUSY_MS] += busyMs;
    this.fields[MAX_LAG_MS] = Math.max(this.fields[MAX_LAG_MS], lagMs);
    const bucket = Math.ceil(Math.log(Math.max(1, lagMs / SMALLEST_MS)) / Math.log(BUCKET_RATIO));
    this.lags[Math.min(BUCKETS - 1, bucket)]++;
  }

  forgetCounts() {
    this.fields.fill(0, BUSY_MS);
    this.lags.fill(0);
  }

  /** @returns {Status} */
  status() {
    let wanted = 0.99 * this.lags.reduce((sum, count) => sum + count, 0);
    const bucket = this.lags.findIndex((count) => (wanted -= count) <= 0);
    const maxMs = this.fields[MAX_LAG_MS];
    const p99Ms = Math.min(maxMs, SMALLEST_MS * BUCKET_RATIO ** bucket);
    const [busyMs, totalMs] = [this.fields[BUSY_MS], this.fields[TOTAL_MS]];
    return { at: now(), gap: this.gap, gapMs: this.gapMs, busyMs, totalMs, p99Ms, maxMs };
  }
}

module.exports = { Gauges, now };
