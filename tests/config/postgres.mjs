// Needs Debian's PostgreSQL, so `.ci/full postgres` runs it. The server listens only on a socket in its own folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import { codeBlock } from "../support/docs.mjs";
import { rowsJudged, shop } from "./shop.mjs";

const versions = "/usr/lib/postgresql";
const tools = path.join(versions, fs.readdirSync(versions).sort().at(-1), "bin");
const idOfPostgres = (kind) => Number(execFileSync("id", [kind, "postgres"]));
// The server refuses to run as root.
const owner = process.getuid() === 0 ? { uid: idOfPostgres("-u"), gid: idOfPostgres("-g") } : {};

test("the export that the docs give for PostgreSQL sets the sizes", (context) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stallcheck-postgres-"));
  if (owner.uid) fs.chownSync(folder, owner.uid, owner.gid);
  const env = { PATH: `${tools}:${process.env.PATH}`, PGDATA: `${folder}/data`, PGHOST: folder, PGUSER: "postgres" };
  const server = (name, ...args) => execFileSync(name, args, { ...owner, env, cwd: folder, stdio: "ignore" });
  server("initdb", "--no-sync", "--auth=trust", "--username=postgres");
  server("pg_ctl", "start", "--wait", `--options=-c listen_addresses= -k ${folder}`);
  context.after(() => {
    server("pg_ctl", "stop", "--mode=immediate");
    fs.rmSync(folder, { recursive: true });
  });
  const tables = `CREATE SCHEMA shop; CREATE TABLE shop."Order" AS SELECT generate_series(1, 25000) AS id;
    CREATE TABLE "odd, ""name""" (id int); CREATE VIEW recent AS SELECT * FROM shop."Order"`;
  server("psql", "-c", tables);
  server("pg_ctl", "restart", "--wait"); // the counts are published a moment after a session ends

  const app = shop().write({ "stallcheck.toml": 'table-sizes = "table-sizes.csv"' });
  const line = codeBlock("configuration.md", "sh").match(/^psql .*/m)[0];
  execFileSync("sh", ["-c", line], { env, cwd: app.root });
  assert.equal(rowsJudged(app), 25000);
});
