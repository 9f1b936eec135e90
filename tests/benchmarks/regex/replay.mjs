// Usage: node replay.mjs PATTERNS.jsonl
// Replays every witness in V8. Fails when fewer than 98% grow as claimed.
import { probe } from "../../regex/probe.mjs";
import { isSlow, readPatterns, share, show } from "./corpus.mjs";
import { measure } from "./v8.mjs";

const patterns = readPatterns();
const slow = probe(patterns)
  .map((verdict, i) => ({ pattern: patterns[i], verdict }))
  .filter(({ verdict }) => isSlow(verdict.status));

const lengthRatios = [];
for (const { pattern, verdict } of slow) {
  const exponential = verdict.status === "exponential";
  const asClaimed = (growth) => (exponential ? growth?.factor > 1.7 : growth?.exponent > verdict.degree - 0.5);
  let growth = measure(pattern, verdict.witness, exponential);
  // Noise and terms of lower degree weigh less in a longer run.
  if (!asClaimed(growth)) growth = measure(pattern, verdict.witness, exponential, 60);
  if (!asClaimed(growth)) {
    const claim = exponential ? "2^n" : `n^${verdict.degree}`;
    console.log(`not ${claim}: ${show(pattern)} ${JSON.stringify(verdict.witness)} ${JSON.stringify(growth)}`);
    continue;
  }
  const pumpLength = verdict.witness.pumps[0].pump.length;
  const lengthFor100Ms = exponential
    ? growth.length + (pumpLength * Math.log(100 / growth.ms)) / Math.log(growth.factor)
    : growth.length * (100 / growth.ms) ** (1 / verdict.degree);
  lengthRatios.push(verdict.lengthFor100Ms / lengthFor100Ms);
}

lengthRatios.sort((a, b) => a - b);
const percentile = (fraction) => lengthRatios[Math.floor(fraction * lengthRatios.length)].toFixed(2);
console.log(`grow as claimed: ${share(lengthRatios.length, slow.length)}`);
console.log(`predicted over measured length for 100 ms: median ${percentile(0.5)}, 5% to 95% ${percentile(0.05)} to ${percentile(0.95)}`);
process.exitCode = lengthRatios.length >= 0.98 * slow.length ? 0 : 1;
