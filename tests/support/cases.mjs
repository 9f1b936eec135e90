// Runs a table of small projects. Each line of a case says what is expected of it, in a comment at its end:
//
//   // finds RULE...                    a warning or an error of each rule
//   // error RULE, warning RULE or note RULE, then any of:
//        "text"                         in the message
//        help "text"                    in the remedy
//        via "text"                     in the entry point's name or a step of the path
//        grows "n^2"                    the cost's growth
//        at 8000                        about where the budget is passed
//   // why "text"...                    in what `stallcheck why` says about the line
//   // calls NAME...                   the line calls exactly these named functions; `?` after a name marks a guess
//   // cost "formula"                   the route that is registered here has exactly this formula, less its figures
//
// `/* size 50 */` or `/* size unknown */` says exactly how many items the line's variable `probe` can have.
// Several expectations of one line are joined by " // ".
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "./project.mjs";

// The constants of rules/costs.toml are measured again from time to time.
const tolerance = 5;

function marksOf(files) {
  return Object.entries(files).flatMap(([file, text]) =>
    text.split("\n").flatMap((source, index) =>
      source.split(/\/\/ (?=(?:finds|error|warning|note|why|cost|calls) )/).slice(1).flatMap((mark) => {
        const [kind, ...words] = mark.trim().split(" ");
        const details = [...mark.matchAll(/ (?:(help|via|grows) )?"([^"]*)"| at ([\d.e]+)/g)].map(
          ([, key = "message", text, size]) => (size ? ["at", Number(size)] : [key, text]),
        );
        const rules = kind === "finds" ? words : [kind === "calls" ? words.join(" ") : words[0]];
        return rules.map((rule) => ({ place: `${file}:${index + 1}`, kind, rule, details }));
      }),
    ),
  );
}

function assertHas(place, text, part) {
  assert.ok(text.includes(part), `${place}: expected "${part}" in: ${text}`);
}

function checkDetails({ place, details }, { message, help, entry, trace, cost }) {
  const texts = { message, help, via: [entry?.name, ...trace.map((step) => step.message)].join("\n") };
  for (const [key, wanted] of details) {
    if (key === "grows") {
      assert.equal(cost?.growth, wanted, `${place}: growth is ${cost?.growth}, not ${wanted}`);
    } else if (key === "at") {
      const size = cost?.budgetReachedAt;
      assert.ok(size > wanted / tolerance && size < wanted * tolerance, `${place}: at ${size}, not about ${wanted}`);
    } else {
      assertHas(place, texts[key], wanted);
    }
  }
}

function checkFindings(findings, marks) {
  const markOf = ({ file, line, rule }) => marks.find((mark) => mark.place === `${file}:${line}` && mark.rule === rule);
  const counted = findings.filter((finding) => finding.severity !== "note" || markOf(finding)?.kind === "note");
  const actual = counted.map((finding) => {
    const kind = markOf(finding)?.kind === "finds" ? "finds" : finding.severity;
    return `${finding.file}:${finding.line} ${kind} ${finding.rule}`;
  });
  assert.deepEqual(actual.sort(), marks.map(({ place, kind, rule }) => `${place} ${kind} ${rule}`).sort());
  for (const finding of counted) checkDetails(markOf(finding), finding);
}

function checkSizes(folder, files) {
  let count = 0;
  for (const [file, text] of Object.entries(files)) {
    for (const [index, source] of text.split("\n").entries()) {
      const wanted = /\/\* size (\w+) \*\//.exec(source)?.[1];
      if (wanted === undefined) continue;
      const place = `${file}:${index + 1}`;
      const said = folder.json("why", place, "--no-cache").sizes.find(({ message }) => message.startsWith("goes through `probe`"));
      const most = /(?:up to|at most|a fixed) ([\d,]*\d)/.exec(said.message)?.[1].replaceAll(",", "");
      const isUnknown = /of unknown size[,;]|not known here/.test(said.message) && !said.message.includes("met its limit");
      assert.equal(most ?? (isUnknown ? "unknown" : "unbounded"), wanted, `${place}: ${said.message}`);
      count++;
    }
  }
  return count;
}

function checkCosts(folder, marks) {
  const { routes } = marks.length > 0 ? folder.json("costs", "--no-cache") : {};
  for (const { place, details } of marks) {
    const { formula } = routes.find(({ entry }) => `${entry.file}:${entry.line}` === place);
    assert.equal(formula.replaceAll(/[\d.e+]+ (?:ns|µs|ms|s)\b( × )?/g, (_, times) => (times ? "" : "1")), details[0][1], `${place}: ${formula}`);
  }
}

function checkCalls(folder, marks) {
  for (const { place, rule: wanted } of marks) {
    const named = folder.json("why", place, "--no-cache").calls.filter(({ message }) => message.startsWith("`"));
    const names = named.map(({ message }) => message.replaceAll("`", "").replace(", by a guess", "?"));
    assert.deepEqual(names.sort(), wanted.split(" ").sort(), place);
  }
}

function checkCase({ files: given, entries, needs = [], options = [] }, rule) {
  const files = typeof given === "string" ? { "server.ts": given } : given;
  const dependencies = Object.fromEntries(needs.map((name) => [name, "1"]));
  const folder = project({ "package.json": JSON.stringify({ dependencies }), ...files });
  const marks = marksOf(files);
  const only = rule ? ["--rule", rule] : [];
  const { findings, problems, summary } = folder.json("check", "--no-cache", ...only, ...options);
  assert.deepEqual(problems, []);
  checkFindings(findings, marks.filter(({ kind }) => !["why", "cost", "calls"].includes(kind)));
  for (const { place, details } of marks.filter(({ kind }) => kind === "why")) {
    const { when, entry, sizes } = folder.json("why", place, "--no-cache");
    const answer = [when, entry?.name, ...sizes.map((step) => step.message)].join("\n");
    for (const [, text] of details) assertHas(place, answer, text);
  }
  checkCosts(folder, marks.filter(({ kind }) => kind === "cost"));
  checkCalls(folder, marks.filter(({ kind }) => kind === "calls"));
  const sizeMarks = checkSizes(folder, files);
  if (entries !== undefined) {
    const names = folder.json("entries", "--no-cache", ...options).entries.map(({ name }) => name);
    assert.deepEqual([...new Set(names)].sort(), [...entries].sort());
  } else if (marks.length + sizeMarks === 0) {
    assert.ok(summary.entryPoints > 0, "a clean case proves nothing when no handler was seen");
  }
}

/**
 * `cases` maps a title to `{ files, entries, needs, options, todo }`, or to `files` as text. `files` may be the text of
 * `server.ts` alone. The warnings and errors, of `rule` alone if it is given, must be exactly those that are marked; notes
 * count only where marked. `entries` lists the names of all entry points, `needs` the dependencies in package.json, and
 * `options` more arguments. `todo: true` keeps a case that the program gets wrong.
 */
export function checkCases(cases, rule) {
  for (const [title, given] of Object.entries(cases)) {
    const one = typeof given === "string" ? { files: given } : given;
    test(title, { todo: one.todo }, () => checkCase(one, rule));
  }
}

/** The start of an Express server, `app`, with the default body limit and a Prisma client, `db`. */
export const express = `import express from "express"; import { PrismaClient } from "@prisma/client";
const app = express(), db = new PrismaClient(); app.use(express.json());`;

/** That server with one route, `POST /`, made of `body`. `setUp` stands before it. */
export const route = (body, setUp = "") => `${express}\n${setUp}\napp.post("/", async (req, res) => {${body}\n});`;

// Each of these is one expression, so that it fits wherever a case needs it.
export const block = `require("fs").readFileSync("a")`;

/** Quadratic in the length of `list`: a finding when that can be some thousands. */
export const dedupe = (list) => `${list}.filter((item, at) => ${list}.indexOf(item) === at)`;
