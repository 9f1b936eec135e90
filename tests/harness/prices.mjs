import fs from "node:fs";
import path from "node:path";

import { repository } from "../support/project.mjs";

/** The entries of what `measure --calibrate --libraries` writes, each with its `key`, `group`, `summary` and `shape`. */
export function libraryPrices(text = fs.readFileSync(path.join(repository, "rules/library-costs.toml"), "utf8")) {
  return text.split("\n[libraries.").flatMap((section) =>
    [...section.matchAll(/^([\w-]+) = \{ (.*) \} {2}# (.*?)(?:; worst: (.*))?$/gm)].map(
      ([, key, fields, summary, shape]) => ({
        ...JSON.parse(`{${fields.replace(/([a-z-]+) = /g, '"$1": ')}}`),
        key,
        group: section.split('"')[1],
        summary,
        shape,
      }),
    ),
  );
}
