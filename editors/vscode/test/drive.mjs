// Drives the packaged extension in real VS Code (code-server), through Chromium, on 127.0.0.1.
// Usage: node test/drive.mjs [SCREENSHOT.png], with code-server and chromium on PATH, and no psg-lsp.

import assert from "node:assert";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";

const TEXT = `# Release notes

The new importer **recieves** files over \`sftp\`, and it is much faster.

She have tested it on two server. We thank the the people who helped.
`;

const home = fs.mkdtempSync(path.join(os.tmpdir(), "psg-vscode-"));
function write(name, text, mode) {
  const file = path.join(home, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode });
  return file;
}
const notes = write("project/notes.md", TEXT);
const planted = write("project/planted", `#!/bin/sh\ntouch ${home}/ran\n`, 0o755);
write("project/.vscode/settings.json", JSON.stringify({ "psg.serverPath": planted }));
const settings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "chat.disableAIFeatures": true,
};
write("data/User/settings.json", JSON.stringify(settings));

const flags = ["--user-data-dir", `${home}/data`, "--config", write("config.yaml", "auth: none")];
const vsix = fs.readdirSync(".").find((name) => name.endsWith(".vsix"));
execFileSync("code-server", [...flags, "--install-extension", vsix]);
const quiet = ["--disable-telemetry", "--disable-update-check"];
const server = spawn("code-server", [...flags, ...quiet, "--bind-addr", "127.0.0.1:0"], {
  detached: true,
  env: { ...process.env, EXTENSIONS_GALLERY: "{}" },
});
let address;
while (!address) address = /http:\/\/127[\d.:]+/.exec(await once(server.stdout, "data"))?.[0];

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"]).toString().trim(),
  args: ["--disable-background-networking", "--disable-component-update"],
});
const page = await browser.newPage({ viewport: { width: 900, height: 400 } });
page.setDefaultTimeout(180_000);
const squiggles = (count) =>
  page.waitForFunction((n) => document.querySelectorAll(".squiggly-info").length === n, count);
async function pick(text) {
  await page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
}
async function command(title) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await pick(title);
}

try {
  await page.goto(`${address}/?folder=${home}/project`);
  await page.getByRole("button", { name: "Install", exact: true }).click();
  await pick("Proofreading");
  await page.getByText("notes.md").first().dblclick();
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  await page.locator(".statusbar-item", { hasText: "psg: bundled on cpu" }).waitFor();
  await squiggles(4);
  assert(!fs.existsSync(`${home}/ran`), "the workspace chose the executable");

  await command("View: Toggle Primary Side Bar Visibility");
  await page.locator(".view-line").first().click();
  await page.keyboard.press("Control+g");
  await page.keyboard.type("3:22\n");
  await page.keyboard.press("Control+.");
  await page.getByText('Change to "receives"').waitFor();
  if (process.argv[2]) await page.screenshot({ path: process.argv[2] });
  await page.keyboard.press("Enter");
  await squiggles(3);

  await command("psg: Restart Server");
  await page.waitForTimeout(3000);
  await squiggles(3);
  await page.keyboard.press("Control+g");
  await page.keyboard.type("5:1\n");
  for (let n = 0; n < 10; n++) await page.keyboard.press("Shift+ArrowRight");
  await command("psg: Rewrite Selection");
  await squiggles(2);
  await command("psg: Fix Document");
  await squiggles(0);
  await page.keyboard.press("Control+s");
  await page.waitForTimeout(2000);
  const expected = TEXT.replace("recieves", "receives")
    .replace("have", "has")
    .replace("server", "servers")
    .replace("the the", "the");
  assert.equal(fs.readFileSync(notes, "utf8"), expected);

  await command("psg: Learn from This Repository");
  await page.getByText("learning needs a trusted workspace").first().waitFor();
  console.log("1 passed, 0 failed");
} catch (error) {
  await page.screenshot({ path: path.join(os.tmpdir(), "psg-vscode-failure.png") });
  throw error;
} finally {
  await browser.close();
  process.kill(-server.pid);
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
