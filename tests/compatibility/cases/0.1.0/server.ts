import { execSync } from "node:child_process";
import crypto from "node:crypto";
import fs from "node:fs";
import { Worker } from "node:worker_threads";
import express from "express";

const app = express();
app.use(express.json({ limit: "200mb" }));

function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function spin() {
  process.nextTick(spin);
}

app.get("/files", (req, res) => {
  fs.existsSync("page.html");
  fs.readFileSync("page.html");
  fs.readFileSync("page.html");
  // stallcheck-ignore sync-call -- a small file
  fs.readFileSync("footer.html");
  res.send(execSync("ls"));
});
app.post("/unique", (req, res) => res.json(req.body.ids.filter((id, at) => req.body.ids.indexOf(id) === at).length));
app.post("/sort", (req, res) => res.json(req.body.names.sort((a, b) => a.localeCompare(b))[0]));
app.get("/match", (req, res) => res.json(/^(a+)+$/.test(req.query.name)));
app.get("/fibonacci", (req, res) => res.json(fibonacci(Number(req.query.n))));
app.get("/spin", () => spin());
app.get("/wait", (req, res) => {
  const end = Date.now() + 5000;
  while (Date.now() < end) continue;
  res.end();
});
app.get("/count", (req, res) => {
  let sum = 0;
  for (let at = 0; at < Number(req.query.n); at++) sum += at;
  res.json(sum);
});
app.post("/hash", (req, res) => {
  for (const word of req.body.words) crypto.pbkdf2(word, "salt", 600000, 32, "sha256", () => {});
  res.end();
});
app.get("/thread", (req, res) => new Worker("./work.js").on("exit", () => res.end()));
