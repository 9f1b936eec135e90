const fs = require("node:fs");

function print(order) {
  const job = { done: false };
  fs.appendFile("labels.txt", `${order.customer}: ${order.isbn}\n`, () => {
    job.done = true;
  });
  return job;
}

function whenPrinted(job, callback) {
  if (job.done) return callback();
  process.nextTick(() => whenPrinted(job, callback));
}

module.exports = { print, whenPrinted };
