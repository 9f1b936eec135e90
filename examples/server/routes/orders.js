const express = require("express");
const { print, whenPrinted } = require("../lib/printer");

const orders = [];
const router = express.Router();

router.post("/orders", express.json(), (req, res) => {
  const order = { customer: req.body.customer, isbn: req.body.isbn };
  orders.push(order);
  whenPrinted(print(order), () => res.sendStatus(201));
});

router.post("/orders/import", express.json({ limit: "50mb" }), (req, res) => {
  for (const order of req.body) orders.push(order);
  res.sendStatus(204);
});

router.get("/orders/repeats", (req, res) => {
  let repeats = 0;
  for (const order of orders) {
    const first = orders.find((other) => other.customer === order.customer);
    if (first !== order) repeats++;
  }
  res.json({ repeats });
});

module.exports = router;
