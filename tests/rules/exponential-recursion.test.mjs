import { checkCases, route } from "../support/cases.mjs";

const cases = {
  "Fibonacci of a client's number": route(
    `res.json(fib(parseInt(req.query.n)));`,
    `const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); // error exponential-recursion "client chooses" grows "1.6^n" at 36`,
  ),
  "a method, with its calls in statements": route(
    `res.json(new Towers().moves(req.body.discs, "a", "b", "c"));`,
    `class Towers {
       moves(discs, from, to, spare) {
         if (discs === 0) return 0;
         const before = this.moves(discs - 1, from, spare, to); // error exponential-recursion "2 times" grows "2^n" at 25
         return before + 1 + this.moves(discs - 1, spare, to, from);
       }
     }`,
  ),
  "subsets of a client's list": route(
    `res.json(best(req.body.items, 0, 100));`,
    `function best(items, at, room) {
       if (at === items.length) return 0;
       const without = best(items, at + 1, room); // error exponential-recursion
       if (items[at].weight > room) return without;
       return Math.max(without, items[at].value + best(items, at + 1, room - items[at].weight));
     }`,
  ),
  "edit distance of a client's text": route(
    `res.json(distance(req.query.word, req.query.other));`,
    `function distance(a, b) {
       if (!a.length || !b.length) return a.length + b.length;
       if (a[0] === b[0]) return distance(a.slice(1), b.slice(1));
       return 1 + Math.min(distance(a.slice(1), b), distance(a, b.slice(1))); // error exponential-recursion
     }`,
  ),
  "permutations of a client's list": route(
    `res.json(orders(req.body.stops));`,
    `function orders(stops) {
       if (stops.length < 2) return [stops];
       const all = [];
       for (const stop of stops) {
         const rest = orders(stops.filter((other) => other !== stop)); // error exponential-recursion
         for (const order of rest) all.push([stop, ...order]);
       }
       return all;
     }`,
  ),
  "a large constant": route(
    `res.json(fib(45));`,
    `function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } // warning exponential-recursion "a fixed 45"`,
  ),
  "a guard that is too loose": route(
    `const n = Number(req.query.n);
     if (n > 90) return res.sendStatus(400);
     res.json(fib(n));`,
    `function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } // error exponential-recursion "up to 90"`,
  ),
  "small depths": route(
    `const n = Number(req.query.n);
     res.json([fib(12), fib(Math.min(n, 20))]);
     if (n <= 22) res.json(fib(n));`,
    `function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }`,
  ),
  "recursion that is not exponential": route(
    `const n = Number(req.query.n);
     res.json([remembered(n), factorial(n), steps(n), height(req.body, 0), sorted(req.body.list)]);`,
    `const known = new Map();
     function remembered(n) {
       if (n < 2) return n;
       if (!known.has(n)) known.set(n, remembered(n - 1) + remembered(n - 2));
       return known.get(n);
     }
     const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));
     const steps = (n) => (n <= 0 ? 0 : n % 2 ? steps(n - 1) : steps(n - 2));
     const height = (node, depth) => (node ? Math.max(height(node.left, depth + 1), height(node.right, depth + 1)) : depth);
     function sorted(list) {
       if (list.length < 2) return list;
       const middle = list.length >> 1;
       return merge(sorted(list.slice(0, middle)), sorted(list.slice(middle)));
     }`,
  ),
  "quicksort between two positions": route(
    `sort(req.body.list, 0, req.body.list.length - 1);`,
    `function sort(list, low, high) {
       if (low >= high) return;
       const pivot = partition(list, low, high);
       sort(list, low, pivot - 1);
       sort(list, pivot + 1, high);
     }`,
  ),
  "recursion through a memoising wrapper": route(
    `res.json(ways(Number(req.query.n)));`,
    `import { memoize } from "lodash"; const ways = memoize((n) => (n < 2 ? 1 : ways(n - 1) + ways(n - 2)));`,
  ),
};

checkCases(cases, "exponential-recursion");
