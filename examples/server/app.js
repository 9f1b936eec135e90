const fs = require("node:fs");
const path = require("node:path");
const express = require("express");
const accounts = require("./routes/accounts");
const orders = require("./routes/orders");

// This runs once, before the first request, so it is not reported.
const { name } = JSON.parse(fs.readFileSync(path.join(__dirname, "package.json"), "utf8"));

const app = express();
app.get("/", (req, res) => res.json({ name }));
app.use(accounts);
app.use(orders);
app.listen(3000, "localhost");
