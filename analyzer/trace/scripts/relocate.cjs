// Finds in the project the files that a profile names by their paths on another machine.
"use strict";

const { readdirSync } = require("node:fs");
const { join } = require("node:path");

const { isInPackage } = require("./profile.cjs");
const { readOrNothing, remembered } = require("./script.cjs");

const MOST_FILES = 500_000;

/**
 * @typedef {object} Candidate a file of the project whose path ends as a foreign one does
 * @property {string} name from the root
 * @property {number} shared the number of names at the end that agree
 * @property {string} there the folder in which they start on the other machine
 * @property {string} here and in the project; empty for the root
 */

/**
 * The names in a path or a `file:` address of any system.
 * @param {string} url
 */
function partsOf(url) {
  let path = url;
  if (url.startsWith("file:")) {
    try {
      path = decodeURIComponent(new URL(url).pathname);
    } catch {
      path = url.slice("file:".length);
    }
  }
  return path.split(/[/\\]/).filter((part) => part !== "" && part !== "." && part !== "..");
}

/**
 * Built files count, though git ignores them: they are what ran.
 * @param {string} root
 * @returns {Map<string, string[]>} names from the root, by their last part
 */
function filesIn(root) {
  /** @type {Map<string, string[]>} */
  const files = new Map();
  const folders = [""];
  let count = 0;
  for (const folder of folders) {
    let entries;
    try {
      entries = readdirSync(join(root, folder), { withFileTypes: true });
    } catch {
      continue;
    }
    for (const entry of entries) {
      if (entry.name === "node_modules" || entry.name === ".git") continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else (files.get(entry.name) ?? files.set(entry.name, []).get(entry.name))?.push(folder + entry.name);
    }
    if ((count += entries.length) > MOST_FILES) break;
  }
  return files;
}

/** @param {Candidate} candidate */
const moveOf = ({ there, here }) => `${there}\0${here}`;

class Project {
  #root;
  #files;
  #textOf;

  /** @param {string} root */
  constructor(root) {
    this.#root = root;
    this.#files = filesIn(root);
    this.#textOf = remembered((name) => readOrNothing(join(root, name)));
  }

  /**
   * @param {string} url
   * @returns {Candidate[]}
   */
  #candidates(url) {
    const foreign = partsOf(url);
    return (this.#files.get(foreign.at(-1) ?? "") ?? []).map((name) => {
      const local = name.split("/");
      let shared = 1;
      while (shared < local.length && local.at(-1 - shared) === foreign.at(-1 - shared)) shared++;
      return { name, shared, there: foreign.slice(0, -shared).join("/"), here: local.slice(0, -shared).join("/") };
    });
  }

  /**
   * A deployment moves whole folders. So a file is matched by the move that explains the most files, and only to a
   * file that holds one of the functions that ran in it.
   * @param {Map<string, Set<string>>} functions the names of those that ran, by the address of their file
   * @returns {(url: string) => string | undefined} a file's path on this machine
   */
  relocation(functions) {
    const holdsOne = (/** @type {string} */ url, /** @type {Candidate} */ { name }) =>
      [...(functions.get(url) ?? [])].some((word) => this.#textOf(name).includes(word));
    const plausible = remembered((url) =>
      this.#candidates(url).filter((candidate) => !functions.get(url)?.size || holdsOne(url, candidate)),
    );
    /** @type {Map<string, number>} */
    const votes = new Map();
    for (const [url, names] of functions) {
      if (isInPackage(url)) continue;
      for (const candidate of plausible(url)) {
        // A bare file name that agrees proves nothing.
        if (names.size === 0 && candidate.here !== "" && candidate.shared === 1) continue;
        votes.set(moveOf(candidate), (votes.get(moveOf(candidate)) ?? 0) + 1);
      }
    }
    const votesFor = (/** @type {Candidate} */ candidate) => votes.get(moveOf(candidate)) ?? 0;
    /** @type {(a: Candidate, b: Candidate) => number} */
    const byFit = (a, b) => votesFor(b) - votesFor(a) || b.shared - a.shared || Number(!b.here) - Number(!a.here);

    return remembered((url) => {
      const parts = partsOf(url);
      if (isInPackage(url)) return join(this.#root, ...parts.slice(parts.indexOf("node_modules")));
      // A function may be named in another file, so a move that others bear out needs no name.
      const [best, next] = this.#candidates(url)
        .filter((one) => votesFor(one) > 0 || (!functions.has(url) && (one.here === "" || one.shared > 1)))
        .sort(byFit);
      return best && (!next || byFit(best, next) < 0) ? join(this.#root, best.name) : undefined;
    });
  }
}

module.exports = { Project };
