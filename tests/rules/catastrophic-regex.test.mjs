import { checkCases, express, route } from "../support/cases.mjs";

const cases = {
  "a client's pattern that is only checked for its syntax never runs": route(`
    new RegExp(req.body.pattern);
    new RegExp(req.body.pattern).test(req.path); // error catastrophic-regex`),
  "every method that matches": route(`
    const text = req.body.text;
    /^(a+)+$/.test(text); // error catastrophic-regex "exponential" "the client's data" grows "2^n" at 25
    /^(b+)+$/.exec(text); // error catastrophic-regex
    text.match(/^(c+)+$/); // error catastrophic-regex
    text.matchAll(/^(d+)+$/g); // error catastrophic-regex
    text.replace(/^(e+)+$/, ""); // error catastrophic-regex
    text.replaceAll(/^(f+)+$/g, ""); // error catastrophic-regex
    text.search(/^(g+)+$/); // error catastrophic-regex
    text.split(/(h+)+;/); // error catastrophic-regex`),
  "a quadratic pattern depends on the length": route(String.raw`
    const { bio, name } = req.body;
    bio.replace(/\s+$/, ""); // error catastrophic-regex "quadratic" "up to 100 kB" grows "n^2" at 12000
    bio.slice(0, 300).replace(/\/+$/, ""); // note catastrophic-regex
    if (name.length > 200) return res.sendStatus(400);
    name.replace(/\s+$/, ""); // note catastrophic-regex "up to 200 bytes"`),
  "an exponential pattern survives a length cap": route(String.raw`
    if (req.body.title.length > 100) throw new Error("too long");
    /^(\w+\s?)*$/.test(req.body.title); // error catastrophic-regex "up to 100 bytes"`),
  "a cubic pattern": route(String.raw`
    /^.*a.*b.*c$/.test(req.get("user-agent")); // error catastrophic-regex grows "n^3"`),
  "constants from another module": {
    files: {
      "server.ts": route(`res.json(isHost(req.query.host) && patterns.path.test(req.path));`, `import { isHost, patterns } from "./valid";`),
      "valid.ts": `
        const LABEL = "[a-z0-9]+";
        const HOST = new RegExp(\`^(\${LABEL}[.]?)+$\`, "i"); // error catastrophic-regex "the slow part" via "isHost"
        export const patterns = {
          path: /^([/]?[a-z]+)*$/, // error catastrophic-regex
          id: /^[0-9a-f]{24}$/,
        };
        export const isHost = (text) => HOST.test(text);`,
    },
  "a client's pattern that only a database matches": route(
    `await posts.find({ title: new RegExp(req.query.word) }); // note catastrophic-regex
     const own = { pattern: new RegExp(req.query.word) }; // error catastrophic-regex
     own.pattern.test(req.path);`,
  ),
  },
  "a table of patterns": route(
    `res.json(BOTS.some((bot) => bot.test(req.headers["user-agent"])));`,
    `const BOTS = [
       /crawler/i,
       /^([a-z]+ ?)+bot$/, // error catastrophic-regex
     ];`,
  ),
  "a validator's pattern": route(
    `res.json(Profile.parse(req.body));`,
    `import { z } from "zod";
     const Profile = z.object({
       handle: z.string().regex(/^([a-z]+_?)+$/), // error catastrophic-regex
     });`,
  ),
  "a pattern from the client": route(
    `new RegExp(req.query.q, "i").test("title"); // error catastrophic-regex "built from the client's text"
     RegExp("^" + req.body.prefix).test("title"); // error catastrophic-regex
     new RegExp(escapeRegExp(req.query.q), "i").test("title");
     new RegExp(quote(req.query.q)).test("title");
     new RegExp(process.env.ALLOWED_ORIGINS).test(req.headers.origin);`,
    `import { escapeRegExp } from "lodash";
     const quote = (text) => text.replace(/[.*+?^$(){}|[\\]\\\\]/g, "\\\\$&");`,
  ),
  "input that no client chooses": route(`
    /^(a+)+$/.test(process.env.REGION); // note catastrophic-regex
    /^(b+)+$/.test("bbb"); // note catastrophic-regex`),
  "no caller": String.raw`${express}
    export const isName = (text) => /^([a-z]+ ?)+$/.test(text); // warning catastrophic-regex "no caller is known"
    export const trim = (text) => text.replace(/\s+$/, ""); // note catastrophic-regex`,
  "patterns that only look slow": route(String.raw`
    /^[a-z]+(-[a-z]+)*$/.test(req.body.slug);
    /^(\d{1,3}\.){3}\d{1,3}$/.test(req.body.address);
    /(a+)+/.test(req.body.text);
    /^"(?:[^"\\]|\\.)*"$/.test(req.body.quoted);
    req.body.text.replace(/\s+/g, " ");`),
  "String.raw keeps its backslashes": route(
    "new RegExp(`^${open}`).test(req.url); new RegExp(String.raw`^(\\d+)+$`).test(req.url); // error catastrophic-regex",
    "const open = String.raw`\\(`;",
  ),
};

checkCases(cases, "catastrophic-regex");
