// The text of a script that ran, and the way from a place in it to the source that people wrote.
"use strict";

const { existsSync, readFileSync, statSync } = require("node:fs");
const { SourceMap } = require("node:module");
const { dirname, join, posix, win32 } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;
const WEBPACK = /^webpack(-internal)?:\/\//;

/** @typedef {{line: number, column: number}} Position */

/** @param {string} url a path, or an address that may name a file */
function pathOf(url) {
  try {
    return fileURLToPath(url);
  } catch {
    return url;
  }
}

/** @param {string} path */
function readOrNothing(path) {
  try {
    return statSync(path).isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

/**
 * Webpack writes `webpack://NAMESPACE/PATH?QUERY`, with a path from the folder of its configuration. The map does not
 * say which that is, so it is sought in `folder`, in those above it, and at the root.
 * @param {string} address
 * @param {string} folder
 * @param {string} root
 */
function webpackSource(address, folder, root) {
  const rest = address.replace(WEBPACK, "").replace(/\?.*/, "");
  // A namespace may be a package's scoped name, and a layer such as `(rsc)` may follow it.
  const name = posix.normalize(/(?:^|\/)(\.\.?\/.*)/.exec(rest)?.[1] ?? rest.replace(/^(@[^/]*\/)?[^/]*\/+/, ""));
  const folders = [folder];
  for (let at = folder; at !== root && dirname(at) !== at; at = dirname(at)) folders.push(dirname(at));
  return [...folders, root].map((context) => join(context, name)).find(existsSync) ?? name;
}

/**
 * Webpack's development builds run each module through `eval`, under an address of its own.
 * @param {string} url
 * @param {string} root
 */
const fileOfModule = (url, root) => (WEBPACK.test(url) ? webpackSource(url, root, root) : pathOf(url));

/**
 * A map that is missing or damaged leaves the places in the code that ran.
 * @param {string} path
 * @param {string} source
 * @param {string} root
 */
function sourceMapOf(path, source, root) {
  const address = [...source.matchAll(/\/[/*][#@] sourceMappingURL=(\S+)/g)].at(-1)?.[1];
  if (!address) return undefined;
  try {
    const inline = address.startsWith("data:");
    const base = inline ? pathToFileURL(path) : new URL(address, pathToFileURL(path));
    const text = inline
      ? Buffer.from(address.slice(address.indexOf(",") + 1), "base64").toString()
      : readOrNothing(fileURLToPath(base));
    const payload = JSON.parse(text.trimStart());
    const prefix = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, "/") : "";
    /** @param {string} name */
    const fileOf = (name) => {
      if (win32.isAbsolute(name)) return name; // which those of other systems are too
      const packed = [name, prefix + name].find((whole) => WEBPACK.test(whole));
      if (packed) return webpackSource(packed, dirname(path), root);
      const escaped = name.startsWith("file://") ? name : prefix + name.replace(/[%#?]/g, encodeURIComponent);
      try {
        return pathOf(new URL(escaped, base).href);
      } catch {
        return name;
      }
    };
    return { map: new SourceMap(payload), fileOf };
  } catch {
    return undefined;
  }
}

class Script {
  /**
   * @param {string} path
   * @param {string} source
   * @param {string} root the project's
   * @param {(file: string) => string} relocate finds a source that its map names, if it was built elsewhere
   */
  constructor(path, source, root, relocate = (file) => file) {
    this.path = path;
    this.lines = source.split(LINE_BREAK);
    this.mapping = sourceMapOf(path, source, root);
    this.relocate = relocate;
  }

  /** @param {Position} position */
  original({ line, column }) {
    const entry = this.mapping?.map.findEntry(line - 1, column - 1);
    if (!this.mapping || !entry || !("originalSource" in entry) || typeof entry.originalSource !== "string")
      return { file: this.path, line: Math.max(1, line) };
    return { file: this.relocate(this.mapping.fileOf(entry.originalSource)), line: entry.originalLine + 1 };
  }

  /**
   * A function's text, line by line. It is taken to end where the indentation returns to its own.
   * @param {{functionLine: number, functionColumn: number}} frame
   * @returns {Generator<Position & {text: string}>}
   */
  *bodyOf({ functionLine, functionColumn }) {
    const outer = this.indentation(functionLine);
    // Its first line leaves a block or a list open, or holds all of it.
    const opened = /[{(,)>]\s*(\/\/.*)?$/.test(this.lines[functionLine - 1] ?? "");
    for (let line = Math.max(1, functionLine); line <= this.lines.length; line++) {
      const text = this.lines[line - 1];
      const outside = line > functionLine && /\S/.test(text) && this.indentation(line) <= outer;
      if (outside && (!opened || /^\s*\}/.test(text))) return;
      const from = line === functionLine ? functionColumn : 0;
      yield { line, column: from + 1, text: text.slice(from) };
    }
  }

  /** @param {number} line */
  indentation(line) {
    return Math.max(0, (this.lines[line - 1] ?? "").search(/\S/));
  }

  /**
   * The first call of `name` in a function.
   * @param {string} name
   * @param {{functionLine: number, functionColumn: number}} frame
   * @returns {Position | undefined}
   */
  mention(name, frame) {
    if (!/^[\w$]+$/.test(name)) return undefined;
    const word = new RegExp(`(?<![\\w$])${name.replaceAll("$", "\\$")}\\)?\\(`);
    for (const { line, column, text } of this.bodyOf(frame)) {
      const found = text.search(word);
      if (found >= 0) return { line, column: column + found };
    }
    return undefined;
  }
}

/**
 * @template T
 * @param {(key: string) => T} make
 * @returns {(key: string) => T}
 */
function remembered(make) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, make(key))).get(key);
}

/**
 * @param {{url: string, source: string}[]} recorded the scripts of one thread; any other is read from disk
 * @param {string} root
 */
function scriptsOnThisMachine(recorded, root) {
  const sources = new Map(recorded.map(({ url, source }) => [pathOf(url), source]));
  return remembered((url) => {
    const path = fileOfModule(url, root);
    return new Script(path, sources.get(pathOf(url)) ?? readOrNothing(path), root);
  });
}

module.exports = { Script, fileOfModule, pathOf, readOrNothing, remembered, scriptsOnThisMachine };
