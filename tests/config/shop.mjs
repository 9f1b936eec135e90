import { dedupe, route } from "../support/cases.mjs";
import { project } from "../support/project.mjs";

/** A server whose one route is quadratic in the table `order`. */
export const shop = () =>
  project({ "server.ts": route(`const orders = await db.order.findMany(); res.send(${dedupe("orders")}.length);`) });

/** The number of rows that the cost of that route was worked out for. */
export const rowsJudged = (app) => app.json("costs").routes[0].sizes[0].judgedAt;
