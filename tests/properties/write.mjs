// Writes the parts of a generated server as files, in any of several styles that mean the same.
import { fileCount } from "./generate.mjs";

const libraries = {
  express: ["express", "express"],
  PrismaClient: ["{ PrismaClient }", "@prisma/client"],
  fs: ["fs", "node:fs"],
  bcrypt: ["bcrypt", "bcrypt"],
  pbkdf2Sync: ["{ pbkdf2Sync }", "node:crypto"],
  Worker: ["{ Worker }", "node:worker_threads"],
};

const setUp = { name: "set-up", code: "const app = express(), db = new PrismaClient(); app.use(express.json());" };

const tokensOf = (code) => code.match(/"[^"]*"|\/\^.*?\$\/|[\w$]+|=>|===|\+=|\S/g);

const plain = {
  isModule: false,
  fileNames: Array.from({ length: fileCount }, (_, file) => `file${file}.js`),
  /** The name of a local within one part. */
  localName: (local) => local.slice(1),
  /** What stands between two tokens. */
  gap: (before, after) => (/^[.,;()[\]]$/.test(after) || /^[.([!]$/.test(before) ? "" : " "),
};

function headOf(own, others, { isModule, fileNames }) {
  const used = new Set(own.flatMap(({ code }) => tokensOf(code)));
  const imports = [
    ...Object.entries(libraries).filter(([name]) => used.has(name)).map(([, library]) => library),
    ...others.filter(({ name }) => used.has(name)).map(({ name, file }) => [`{ ${name} }`, `./${fileNames[file]}`]),
  ];
  return imports
    .map(([names, from]) => (isModule ? `import ${names} from "${from}";\n` : `const ${names} = require("${from}");\n`))
    .join("");
}

function tailOf(own, { isModule }) {
  const names = own.filter(({ caller }) => caller).map(({ name }) => name);
  return `${isModule ? "export" : "module.exports ="} { ${names.join(", ")} };\n`;
}

/** Gives the `files`, and `placeOf`, which turns a place in them into one that no style changes: a part and a token. */
export function write(parts, changes = {}) {
  const style = { ...plain, ...changes };
  const files = { "package.json": JSON.stringify({ type: style.isModule ? "module" : "commonjs" }) };
  const places = new Map();
  style.fileNames.forEach((fileName, file) => {
    const own = [...(file === 0 ? [setUp] : []), ...parts.filter((part) => part.file === file)];
    const lines = headOf(own, parts.filter((part) => part.file !== file), style).split("\n");
    const append = (text) => lines.push(...(lines.pop() + text).split("\n"));
    for (const part of own) {
      tokensOf(part.code).forEach((token, at, tokens) => {
        if (at > 0) append(style.gap(tokens[at - 1], token));
        places.set(`${fileName}:${lines.length}:${lines.at(-1).length + 1}`, { part: part.name, token: at });
        append(token.startsWith("$") ? style.localName(token, part) : token);
      });
      append("\n");
    }
    files[fileName] = lines.join("\n") + tailOf(own, style);
  });
  return { files, placeOf: ({ file, line, column }) => places.get(`${file}:${line}:${column}`) };
}
