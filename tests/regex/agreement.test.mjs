// The parser must agree with regexpp, and the matcher with V8. SEED and SCALE explore further.
import assert from "node:assert/strict";
import { test } from "node:test";
import { RegExpValidator } from "@eslint-community/regexpp";
import { probe } from "./probe.mjs";

const scale = Number(process.env.SCALE ?? 1);
let state = Number(process.env.SEED ?? 1);
const below = (limit) => (state = (state * 48271) % 0x7fffffff) % limit;
const pick = (items) => items[below(items.length)];
const several = (most, make) => Array.from({ length: below(most + 1) }, make).join("");
const words = (text) => text.raw[0].trim().split(/\s+/);

const fragments = words`
  a b k c 0 1 8 - , ^ $ . | * + ? { } ( ( ) ) ) [ [ ] ] ] [^ / < > = ! : & && -- ~~ é 😀
  {1} {1,} {1,2} {2,1} {,1} (?: (?= (?! (?<= (?<! (?<a> (?<a> (?<b> (?<𝒜> (?<\u0061> (?<1> (?i: (?-i: (?i-i: (?-: (?m-s: (?i)
  \ \b \B \d \W \1 \2 \0 \00 \8 \c \cA \c1 \x4 \x41 \u004 \u0041 \u{41} \u{110000} \uD83D \uDE00 \- \/ \& \a \k \k<a> \k<c>
  \p \p{L} \P{Lu} \p{lu} \p{sc=Grek} \p{Script=Nope} \p{Emoji} \p{RGI_Emoji} \P{RGI_Emoji} \p{Alpha=Y} \q{ \q{a|bc} \q{a}
  a-b b-a (?<a>a) [a] (a)`;

function validInRegexpp({ source, flags }) {
  try {
    const options = { unicode: flags.includes("u"), unicodeSets: flags.includes("v") };
    new RegExpValidator({ ecmaVersion: 2025 }).validatePattern(source, 0, source.length, options);
    return true;
  } catch {
    return false;
  }
}

test("the parser accepts what regexpp accepts", () => {
  const wrappers = [(s) => s, (s) => s, (s) => `[${s}]`, (s) => `[^${s}]`, (s) => `(?<a>${s})`];
  const cases = Array.from({ length: 20_000 * scale }, () => ({
    source: pick(wrappers)(several(6, () => pick(fragments))),
    flags: pick(["", "u", "v"]),
    texts: [],
  }));
  const answers = probe(cases);
  const disagreements = cases.filter((one, i) => {
    if (answers[i].valid === validInRegexpp(one)) return false;
    // regexpp overlooks strings that follow a range in a negated class, so there V8 decides.
    if (answers[i].message !== "a negated class cannot hold strings") return true;
    assert.throws(() => new RegExp(one.source, one.flags), /may contain strings/);
    return false;
  });
  assert.deepEqual(disagreements.slice(0, 10), []);
  const share = answers.filter((answer) => answer.valid).length / cases.length;
  assert.ok(share > 0.2 && share < 0.8, `${share} of the patterns are valid`);
});

const sets = words`a a b b A k s é É 😀 . \n \d \s \S \w \W [ab] [^a] [] [a-k] [^\W] [\s\d] \x41 \u017F \u212A \cJ`;
// The V8 of Node 20 gets `[^]` wrong under flag v.
const setsByFlag = {
  "": words`[^] \141 \8 [\w-a] \c [\c1] { ] \uD83D \p`,
  u: words`[^] \0 \p{Lu} \P{Lu} [^\P{Ll}] \p{Script=Latin} \p{Emoji_Presentation} \u{1F600} \uD83D\uDE00 [😀-😎]`,
  v: words`\p{Lu} [\w--[ab]] [\p{L}&&\p{ASCII}] [\q{ab|a|}b] [[a-k][^\w]] [\q{ab|ba}--\q{ab}]`,
};
const repeats = words`* + ? *? +? ?? {2} {0} {1,2} {0,2}? {2,}`;

function randomPattern(mode, depth) {
  const inner = () => randomPattern(mode, depth - 1);
  const repeated = (atom) => atom + (below(2) ? "" : pick(repeats));
  const term = () => {
    const kind = below(depth > 0 ? 12 : 7);
    if (kind < 4) return repeated(pick(sets));
    if (kind === 4) return repeated(pick(setsByFlag[mode]));
    if (kind === 5) return pick(words`^ $ \b \B`);
    if (kind === 6) return repeated(pick(words`\1 \2`));
    if (kind === 7) return `${pick(words`(?= (?! (?<= (?<!`)}${inner()})`;
    return repeated(`${pick(["(", "(", "(?:"])}${inner()})`);
  };
  return several(3, term) + (below(4) ? "" : `|${several(2, term)}`);
}

// Where the text matches, in the units that the matcher counts.
function matchInV8({ source, flags }, text) {
  const unicode = /[uv]/.test(flags);
  const units = unicode ? [...text] : text.split("");
  // Each start is tried by hand, since V8's own search may start inside a surrogate pair.
  const pattern = new RegExp(source, `${flags.replace("y", "")}y`);
  for (let start = 0; start <= (flags.includes("y") ? 0 : units.length); ++start) {
    pattern.lastIndex = units.slice(0, start).join("").length;
    const match = pattern.exec(text);
    if (match) return [start, start + (unicode ? [...match[0]] : match[0]).length];
  }
  return null;
}

test("the matcher finds what V8 finds", () => {
  const letters = [..."aaabbbAB kKsS1\néÉſ\u212A😀"];
  const cases = Array.from({ length: 3000 * scale }, () => {
    const mode = pick(["", "", "u", "v"]);
    // The V8 of Node 20 does not fold the operands of set operations.
    const others = [mode === "v" ? "" : "i", "m", "s", "y"].filter(() => below(3) === 0);
    const texts = Array.from({ length: 8 }, () => several(7, () => pick(letters)));
    return { source: randomPattern(mode, 2), flags: mode + others.join(""), texts };
  }).filter(validInRegexpp);

  const disagreements = [];
  let matched = 0;
  for (const [i, { matches }] of probe(cases).entries()) {
    for (const [j, text] of cases[i].texts.entries()) {
      if (matches[j] === "stopped") continue;
      const expected = matchInV8(cases[i], text);
      if (expected?.[1] > expected?.[0]) ++matched;
      if (String(expected) !== String(matches[j])) {
        disagreements.push({ source: cases[i].source, flags: cases[i].flags, text, expected, actual: matches[j] });
      }
    }
  }
  assert.deepEqual(disagreements.slice(0, 10), []);
  assert.ok(matched > cases.length / 2, `only ${matched} matches were not empty`);
});
