// Every rule. A new one is a line here, and a folder of its id with rule.cpp and README.md.
#pragma once

#include <string_view>

namespace stallcheck::rules {

class Check;

struct Rule {
  std::string_view id;
  std::string_view summary;
  void (*run)(Check&);
  bool asksForBytes = false;  // more than for items
};

void nestedLoop(Check&), syncCall(Check&), largeJson(Check&), catastrophicRegex(Check&), recursiveTick(Check&),
    busyWait(Check&), unboundedLoop(Check&), exponentialRecursion(Check&), largeSort(Check&), poolSaturation(Check&),
    workerPerRequest(Check&), heavyCall(Check&);

inline constexpr Rule kRules[] = {
    {"nested-loop", "super-linear work over large or growing collections", nestedLoop},
    {"sync-call", "a blocking API on the event loop", syncCall, true},
    {"large-json", "parsing, serialising or cloning data that can pass the budget", largeJson, true},
    {"catastrophic-regex", "a pattern that backtracks, or one built from a client's text", catastrophicRegex, true},
    {"recursive-tick", "a cycle of ticks, microtasks or awaits that never reaches the event loop", recursiveTick},
    {"busy-wait", "spinning on a clock or a flag", busyWait},
    {"unbounded-loop", "a count that is a huge constant or the client's choice", unboundedLoop},
    {"exponential-recursion", "branching recursion on a client's argument", exponentialRecursion},
    {"large-sort", "a sort that can pass the budget", largeSort},
    {"pool-saturation", "unbounded fan-out of thread pool work", poolSaturation},
    {"worker-per-request", "a new thread, worker or fork for each request", workerPerRequest},
    {"heavy-call", "a costly library call on large input, or a loop with costly work for each item", heavyCall, true},
};

}  // namespace stallcheck::rules
