// Describes the machine for reports, and fails on a Node.js that is too old for the other scripts.
const os = require("os");

if (parseInt(process.versions.node, 10) < 18) {
  console.error(`it is ${process.version}`);
  process.exit(1);
}
const cores = os.cpus();
const processor = cores.length > 0 ? `${cores.length} cores of ${cores[0].model.trim()}` : os.arch();
process.stdout.write(`${processor}, ${os.type()}, Node.js ${process.versions.node}`);
