// Times work as a machine with nothing else to do would.
import { threadTime } from "./scheduler.mjs";

const queuedMs = () => threadTime("thread-self").queuedMs;

/**
 * Starts a stopwatch. The clock counts waits for threads that other programs hold up, and CPU time counts the
 * collector's threads beside ours. Each errs on the long side, so the lesser is nearer.
 * @returns {() => number} the milliseconds since
 */
export function stopwatch() {
  const [queued, cpu, start] = [queuedMs(), process.cpuUsage(), performance.now()];
  return () => {
    const [elapsed, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
    const bounds = [elapsed - (queuedMs() - queued), (user + system) / 1000];
    return Math.min(elapsed, ...bounds.filter((ms) => ms > 0));
  };
}
