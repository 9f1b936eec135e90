// Also part of the VS Code extension.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/**
 * The root as the program itself would find it, since its paths start there.
 * @param {string} file
 * @param {string} otherwise
 */
exports.rootOf = function (file, otherwise) {
  for (const marker of ["stallcheck.toml", ".git", "package.json"]) {
    for (let folder = file; folder !== path.dirname(folder); ) {
      folder = path.dirname(folder);
      if (fs.existsSync(path.join(folder, marker))) return folder;
    }
  }
  return file.startsWith(otherwise + path.sep) ? otherwise : path.dirname(file);
};
