// The project whose page the tests look at.
import { express } from "../support/cases.mjs";
import { project } from "../support/project.mjs";

// It would end the page's script, open a comment or run, if it were ever taken for HTML.
export const MARKUP = "</script><!--<script><img src=x onerror=window.ran=1>{data}&amp;";

export const shop = (more = "") =>
  project({
    "package.json": "{}",
    "stallcheck.toml": '[tables]\norder = 20_000\nrefund = 10_000\n\n[exposure]\noperator = ["* /internal/*"]\n',
    "report.js": `export function refunded(orders, refunds) {
  return orders.filter((order) => refunds.some((refund) => refund.orderId === order.id)); // ${MARKUP}
}`,
    "server.js": `${express}
import fs from "node:fs";
import { refunded } from "./report.js";
app.get("/report", async (req, res) => {
  const orders = await db.order.findMany();
  const refunds = await db.refund.findMany();
  res.json(refunded(orders, refunds).length);
});
app.get("/internal/refunds", async (req, res) => res.json(await db.refund.findMany()));
app.get("/${MARKUP}", (req, res) => res.end());
setInterval(function sweep() { fs.readFileSync("queue"); }, 1000);
${more}
app.listen(3000);`,
    "plugins/export.js": `import fs from "node:fs";\nexport function exportAll(job) {\n  return fs.readFileSync(job.file);\n}\n`,
  });
