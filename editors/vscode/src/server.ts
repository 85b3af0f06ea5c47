// Finds the psg-lsp executable, or installs the copy that ships with the extension.

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const windows = process.platform === "win32";

export function beside(file: string, name: string): string {
  return path.join(path.dirname(file), name + (windows ? ".exe" : ""));
}

function onPath(name: string): string[] {
  // A relative entry would be looked up in the workspace, which may be a stranger's.
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
  return [...folders, path.join(os.homedir(), ".local", "bin")]
    .map((folder) => beside(path.join(folder, name), name))
    .filter(fs.existsSync);
}

function environment(context: vscode.ExtensionContext): { folder: string; python: string } {
  const folder = path.join(context.globalStorageUri.fsPath, context.extension.packageJSON.version);
  return { folder, python: beside(path.join(folder, windows ? "Scripts" : "bin", "_"), "python") };
}

export function findServer(context: vscode.ExtensionContext): string | undefined {
  const chosen = vscode.workspace.getConfiguration("psg").get<string>("serverPath");
  if (!chosen) {
    const own = beside(environment(context).python, "psg-lsp");
    return fs.existsSync(own) ? own : onPath("psg-lsp")[0];
  }
  const file = chosen.replace(/^~(?=[\\/])/, os.homedir());
  if (!path.isAbsolute(file) || !fs.existsSync(file)) {
    throw new Error(`the setting psg.serverPath is "${chosen}", which is not a file's full path.`);
  }
  return file;
}

async function findPython(): Promise<string> {
  const check = ["-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
  for (const python of ["python3", "python", "py"].flatMap(onPath)) {
    if (await promisify(execFile)(python, check).catch(() => undefined)) return python;
  }
  throw new Error("installing needs Python 3.11 or later, and none is on PATH.");
}

/** Returns false if the user backs out. */
export async function installServer(context: vscode.ExtensionContext): Promise<boolean> {
  const python = await findPython();
  const hasGpu = onPath("nvidia-smi").length || (os.type() === "Darwin" && os.arch() === "arm64");
  const choices = [
    { label: "Proofreading", description: "on the CPU; a small install", extras: "" },
    { label: "Proofreading on the GPU", description: "adds torch", extras: "[gpu]" },
    { label: "Proofreading and learning", description: "adds torch", extras: "[train]" },
  ].filter((choice) => hasGpu || choice.extras !== "[gpu]");
  const choice = await vscode.window.showQuickPick(choices, { title: "Install psg for" });
  if (!choice) return false;

  const dist = context.asAbsolutePath("dist");
  const wheel = fs.readdirSync(dist).filter((name) => name.endsWith(".whl")).sort().pop();
  if (!wheel) throw new Error("this build of the extension holds no server to install.");
  const target = environment(context);
  const run = (file: string, ...rest: string[]) =>
    promisify(execFile)(file, ["-I", "-m", ...rest], { cwd: dist });
  const progress = { location: vscode.ProgressLocation.Notification, title: "Installing psg" };
  await vscode.window.withProgress(progress, async () => {
    await run(python, "venv", target.folder);
    await run(target.python, "pip", "install", "--quiet", path.join(dist, wheel) + choice.extras);
  });
  return true;
}
