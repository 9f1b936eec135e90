// Makes random Express servers, as lists of parts that write.mjs turns into files. Names that start with `$` are locals.

// `slow` and `harmless` are bodies of a function of `$data`, which is `input`. The first gives one finding of `rule`.
const hazards = [
  {
    rule: "sync-call",
    input: "$req.query.name",
    slow: `const $text = fs.readFileSync($data, "utf8"); return $text;`,
    harmless: `const $text = fs.promises.readFile($data, "utf8"); return $text;`,
  },
  {
    rule: "sync-call",
    input: "$req.body.password",
    slow: `const $rounds = 310000; return pbkdf2Sync($data, "salt", $rounds, 32, "sha256");`,
    harmless: `const $fake = { pbkdf2Sync: ($word) => $word }; return $fake.pbkdf2Sync($data);`,
  },
  {
    rule: "nested-loop",
    input: "$req.body.tags",
    slow: `const $seen = []; for (const $tag of $data) { if (!$seen.includes($tag)) $seen.push($tag); } return $seen;`,
    harmless: `const $seen = new Set(); for (const $tag of $data) { if (!$seen.has($tag)) $seen.add($tag); } return $seen;`,
  },
  {
    rule: "nested-loop",
    input: "await db.user.findMany()",
    slow: `return $data.map(($user) => $data.find(($other) => $other.id === $user.boss));`,
    harmless: `const $few = $data.slice(0, 20); return $few.map(($user) => $few.find(($other) => $other.id === $user.boss));`,
  },
  {
    rule: "catastrophic-regex",
    input: "$req.body.title",
    slow: String.raw`const $pattern = /^(\w+\s?)*$/; return $pattern.test($data);`,
    harmless: String.raw`const $pattern = /^\w+(\s\w+)*$/; return $pattern.test($data);`,
  },
  {
    rule: "busy-wait",
    input: "Number($req.query.delay)",
    slow: `const $end = Date.now() + $data; while (Date.now() < $end) {}`,
    harmless: `const $end = Date.now() + $data; if (Date.now() < $end) return "early";`,
  },
  {
    rule: "unbounded-loop",
    input: "$req.body.count",
    slow: `const $out = []; for (let $at = 0; $at < $data; $at += 1) $out.push($at); return $out;`,
    harmless: `const $out = [], $most = Math.min($data, 100); for (let $at = 0; $at < $most; $at += 1) $out.push($at); return $out;`,
  },
  {
    rule: "exponential-recursion",
    input: "Number($req.query.n)",
    slow: `return $data < 2 ? $data : SELF($data - 1) + SELF($data - 2);`,
    harmless: `return $data < 2 ? $data : SELF($data / 2) + 1;`,
  },
  {
    rule: "large-sort",
    input: "await db.player.findMany()",
    slow: `return $data.sort(($one, $other) => $one.score - $other.score);`,
    harmless: `return $data.slice(0, 50).sort(($one, $other) => $one.score - $other.score);`,
  },
  {
    rule: "large-json",
    input: "$req",
    slow: `let $body = ""; $data.on("data", ($chunk) => { $body += $chunk; }); $data.on("end", () => JSON.parse($body));`,
    harmless: `const $body = "{}"; $data.on("end", () => JSON.parse($body));`,
  },
  {
    rule: "recursive-tick",
    input: "$res",
    slow: `process.nextTick(() => SELF($data));`,
    harmless: `setImmediate(() => SELF($data));`,
  },
  {
    rule: "pool-saturation",
    input: "$req.body.users",
    slow: `return Promise.all($data.map(($user) => bcrypt.hash($user.password, 12)));`,
    harmless: `return bcrypt.hash($data[0].password, 12);`,
  },
  {
    rule: "worker-per-request",
    input: "$req.body",
    slow: `const $thread = new Worker("./task.js"); $thread.postMessage($data);`,
    harmless: `const $channel = new MessageChannel(); $channel.port1.postMessage($data);`,
  },
  {
    rule: "heavy-call",
    input: "$req.body.password",
    slow: `return require("zxcvbn")($data);`,
    harmless: `return require("zxcvbn")($data.slice(0, 10));`,
  },
];

export const rules = [...new Set(hazards.map(({ rule }) => rule))].sort();

export const fileCount = 5;

export function shuffled(list, random) {
  const left = [...list];
  return list.map(() => left.splice(random(left.length), 1)[0]);
}

/** Puts each helper in its caller's file or a later one, since a cycle of `require` would change the program. */
export function spread(parts, random) {
  const files = new Map();
  return parts.map((part) => {
    const least = files.get(part.caller) ?? 0;
    files.set(part.name, part.caller ? least + random(fileCount - least) : 0);
    return { ...part, file: files.get(part.name) };
  });
}

/**
 * The parts of a server, each `{ name, code, file, caller, rule }`: routes, and helpers, which have a `caller` and come
 * after it. Every hazard is there beside its look-alike, a few calls from a route. `rule` marks where a finding is due.
 */
export function randomServer(random) {
  const parts = [];
  const addHelper = (name, body, rule) => {
    const code = random(2) ? `function ${name}($data) { ${body} }` : `const ${name} = ($data) => { ${body} };`;
    parts.push({ name, code: code.replaceAll("SELF", name), caller: parts.at(-1).name, rule });
  };
  hazards.forEach(({ rule, input, slow, harmless }, index) => {
    for (const [name, body, due] of [[`slow${index}`, slow, rule], [`harmless${index}`, harmless]]) {
      const chain = [...Array.from({ length: random(3) }, (_, step) => `${name}Step${step}`), name];
      // Two routes make two paths of the same length, of which the report must always choose the same.
      for (const path of random(3) ? [`/${name}`] : [`/${name}`, `/${name}/again`]) {
        const handler = `async ($req, $res) => { const $input = ${input}; await ${chain[0]}($input); $res.end(); }`;
        parts.push({ name: path, code: `app.post("${path}", ${handler});` });
      }
      chain.slice(1).forEach((next, step) => addHelper(chain[step], `const $passed = $data; return ${next}($passed);`));
      addHelper(name, body, due);
    }
  });
  parts.push({ name: "start-up", code: `app.listen(3000, () => loadSettings("settings.json"));` });
  addHelper("loadSettings", `return JSON.parse(fs.readFileSync($data, "utf8"));`);
  return spread(parts, random);
}
