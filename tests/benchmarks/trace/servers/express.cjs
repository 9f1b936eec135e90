"use strict";

const express = require("express");

const { announce, listRows, plant } = require("./work.cjs");

async function answer(request, response) {
  await plant(request.query);
  response.json({});
}

const app = express();
app.get("/rows/:shop", async (request, response) => response.json(await listRows(request.params.shop)));
app.get("/reports/:name", answer);
app.post("/imports/:name", express.json(), answer);
const orders = express.Router();
orders.get("/orders/:name", answer);
app.use("/shops/:shop", orders);
const server = app.listen(0, "127.0.0.1", () => announce(server));
