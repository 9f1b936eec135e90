// Measures how V8's CPU time grows on a witness.
import vm from "node:vm";

const kDeadlineMs = 10_000;
const kLongestText = 1_000_000;
const context = vm.createContext();
const search = new vm.Script("pattern.global ? text.replace(pattern, '') : pattern.exec(text)");

const textOf = ({ pumps, suffix }, times) => pumps.map(({ prefix, pump }) => prefix + pump.repeat(times)).join("") + suffix;

function cpuMs(text) {
  context.text = text;
  context.pattern.lastIndex = 0;
  const before = process.cpuUsage();
  try {
    search.runInContext(context, { timeout: kDeadlineMs });
  } catch (error) {
    if (error.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const leastMs = (text) => Math.min(cpuMs(text), cpuMs(text), cpuMs(text));

/**
 * Pumps until a search takes `startMs`, then further, and compares the two times. Gives the exponent of a polynomial
 * through them, the factor for each pump, and the second point; or null when no text up to 1 MB is that slow.
 */
export function measure({ source, flags }, witness, exponential, startMs = 4) {
  context.pattern = new RegExp(source, flags);
  // V8 compiles a pattern to machine code on its second use.
  leastMs("warm");
  let times = 1;
  while (cpuMs(textOf(witness, times)) < startMs || leastMs(textOf(witness, times)) < startMs) {
    times = exponential && times < 100 ? times + 1 : Math.ceil(times * 1.3);
    if (textOf(witness, times).length > kLongestText) return null;
  }
  const more = exponential ? times + 2 : times * 2;
  const [short, long] = [textOf(witness, times), textOf(witness, more)];
  const pairs = [0, 1, 2].map(() => [cpuMs(short), cpuMs(long)]);
  const [shortMs, ms] = [0, 1].map((side) => Math.min(...pairs.map((pair) => pair[side])));
  return {
    exponent: Math.log(ms / shortMs) / Math.log(more / times),
    factor: (ms / shortMs) ** (1 / (more - times)),
    length: long.length,
    ms,
  };
}
