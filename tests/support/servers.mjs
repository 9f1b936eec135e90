// A server in two files: a helper that blocks, and an app that may or may not reach it from a route.
export const helper = `const { execSync } = require("child_process");
exports.revision = function revision() {
  return execSync("git rev-parse HEAD");
};
`;

export const app = (answer) => `const express = require("express");
const { revision } = require("./helper");
const app = express();
const atStart = revision();
app.get("/version", (req, res) => res.send(${answer}));
app.listen(3000);
`;

export const calmApp = app("atStart");
export const blockingApp = app("revision()");

export const blockingLoop = `#include <poll.h>
#include <stddef.h>
#include <unistd.h>
int main(void) {
  struct pollfd inputs[] = {{0, POLLIN, 0}, {3, POLLIN, 0}};
  while (poll(inputs, 2, -1) > 0) {
    sleep(1);
  }
}
`;
