import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { installPackages } from "../support/packages.mjs";

/** Starts the `chromium` on PATH, or the program that CHROMIUM names, with no window. */
export async function launch() {
  installPackages(fileURLToPath(new URL(".", import.meta.url)));
  const { chromium } = await import("playwright-core");
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
