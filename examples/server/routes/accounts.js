const express = require("express");
const { hashPassword } = require("../lib/passwords");

const EMAIL = /^([a-z0-9]+[._-]?)+@[a-z0-9.-]+$/;

const accounts = new Map();
const router = express.Router();

router.post("/signup", express.json(), (req, res) => {
  const { email, password } = req.body;
  if (!EMAIL.test(email)) return res.status(400).json({ error: "not an email address" });
  accounts.set(email, hashPassword(password));
  res.sendStatus(201);
});

module.exports = router;
