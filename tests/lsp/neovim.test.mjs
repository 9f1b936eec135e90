import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import test from "node:test";
import { codeBlock } from "../support/docs.mjs";
import { environment, program, project, temporaryFolder } from "../support/project.mjs";
import { calmApp, helper } from "../support/servers.mjs";

const session = `
local function await(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end, 10), "no diagnostics came")
end
vim.cmd("edit app.js")
vim.api.nvim_buf_set_lines(0, 4, 5, true, { 'app.get("/version", (req, res) => res.send(revision()));' })
vim.cmd("hide edit helper.js")
await(1)
local found = vim.diagnostic.get(0)[1]

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
local _, hover = next(vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(), 60000))
vim.ui.select = function(items, _, choose) choose(items[1]) end
vim.lsp.buf.code_action()
await(0)

local lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)
io.stdout:write(vim.json.encode({ found = found, hover = hover.result.contents.value, lines = lines }))
`;

test("Neovim, set up as the manual says, shows a finding, explains it and silences it", () => {
  const folder = project({ "package.json": "{}", "app.js": calmApp, "helper.js": helper });
  const scripts = project({ "init.lua": codeBlock("editors.md", "lua"), "session.lua": session });
  const home = temporaryFolder();
  const { stdout, stderr } = spawnSync(
    "nvim",
    ["--headless", "-n", "-i", "NONE", "-u", scripts.path("init.lua"), "-S", scripts.path("session.lua"), "-c", "qall!"],
    {
      cwd: folder.root,
      encoding: "utf8",
      timeout: 180_000,
      env: { ...environment, HOME: home, XDG_CONFIG_HOME: home, PATH: `${path.dirname(program)}:${process.env.PATH}` },
    },
  );
  assert.ok(stdout, stderr);
  const { found, hover, lines } = JSON.parse(stdout);
  assert.deepEqual([found.code, found.lnum, found.col], ["sync-call", 2, 9]);
  assert.match(hover, /GET \/version/);
  assert.match(lines[2], /^ {2}\/\/ stallcheck-ignore sync-call -- /);
  assert.equal(folder.read("app.js"), calmApp);
});
