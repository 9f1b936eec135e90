"use strict";

const { announce, listRows, plant } = require("./work.cjs");

async function answer(request) {
  await plant(request.query);
  return {};
}

const app = require("fastify")();
app.get("/rows/:shop", (request) => listRows(request.params.shop));
app.get("/reports/:name", answer);
app.post("/imports/:name", answer);
app.register(async (shop) => shop.get("/orders/:name", answer), { prefix: "/shops/:shop" });
app.listen({ port: 0, host: "127.0.0.1" }).then(() => announce(app.server));
