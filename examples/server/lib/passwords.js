const crypto = require("node:crypto");

function hashPassword(password) {
  const salt = crypto.randomBytes(16);
  const hash = crypto.pbkdf2Sync(password, salt, 600_000, 32, "sha256");
  return { salt, hash };
}

module.exports = { hashPassword };
