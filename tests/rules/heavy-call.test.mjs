import { checkCases, route } from "../support/cases.mjs";

const markdown = `import MarkdownIt from "markdown-it"; const markdown = new MarkdownIt();`;
const describe = `const describe = (sale) => ({
  ${Array.from({ length: 12 }, (_, at) => `field${at}: sale.text.trim().toLowerCase()`).join(", ")} });`;

checkCases(
  {
    "a costly library on a fetched page": route(
      `const page = await (await fetch(req.body.url)).text();
       markdown.render(page); // warning heavy-call "from outside" "assumed: 2 MB"
       markdown.render(page.slice(0, 2000)); // why "up to 2 kB"`,
      markdown,
    ),
    "a client's text, with and without a limit": route(
      `req.on("data", (text) => {
         markdown.render(text); // error heavy-call "the client's data"
       });
       if (req.body.text.length > 500) return;
       markdown.render(req.body.text); // why "up to 500 bytes"`,
      markdown,
    ),
    "input of unknown size is a note": route(`micromark(req.post.text); // note heavy-call "unknown size"`, `import { micromark } from "micromark";`),
    "a small call for each row": route(
      `for (const post of await db.post.findMany()) markdown.renderInline(post.title); // warning heavy-call "for each item"
       for (const post of await db.post.findMany()) await db.post.update({ data: markdown.renderInline(post.title) }); // why "it yields"`,
      markdown,
    ),
    "costly work for each row, and a plain pass": route(
      `const sales = await db.sale.findMany();
       sales.map(describe); // warning heavy-call "each item of" grows "n"
       sales.map((sale) => sale.id); // why "one pass reaches"`,
      describe,
    ),
    "a loop in another file than the costly helper is the place, and its calls add up": {
      files: {
        "text.ts": `${markdown} export const inline = (text) => markdown.renderInline(text);`,
        "server.ts": route(
          `for (const post of await db.post.findMany()) // warning heavy-call "and other calls"
             res.write(inline(post.title) + inline(post.lead));`,
          `import { inline } from "./text";`,
        ),
      },
    },
    "a schedule that replays each step since a stored time": route(
      `let due = req.job.lastRun;
       while (due.getTime() < Date.now()) due = after(due); // warning heavy-call "since an earlier time"`,
      `import parser from "cron-parser";
       const after = (currentDate) => parser.parseExpression("* * * * *", { currentDate }).next().toDate();`,
    ),
    "a headless browser's page": route(
      `markdown.render(await req.browser.page.content()); // warning heavy-call "from outside"`,
      markdown,
    ),
    "one of the project's files that the client picks": route(
      `minify(await readFile(__dirname + req.query.name, "utf8")); // warning heavy-call "up to 100 kB"
       minify(await readFile(__dirname + "/loader.js", "utf8")); // note heavy-call "unknown size"`,
      `import { minify } from "uglify-js"; import { readFile } from "node:fs/promises";`,
    ),
    "a call that few of an assumed number of rows need": route(
      `for (const post of await db.post.findMany()) if (post.state === "new") markdown.renderInline(post.title); // note heavy-call`,
      markdown,
    ),
  },
  "heavy-call",
);
