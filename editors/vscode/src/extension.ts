import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";
import { beside, findServer, installServer } from "./server";
import { Status } from "./status";

const SERVER_SETTINGS = ["model", "device", "sensitivity", "dialect", "severity", "disable"];

let client: LanguageClient | undefined;
let turn: Promise<unknown> = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const status = new Status();
  // One start at a time, or two servers would run.
  const restart = () => (turn = turn.then(reporting(() => start(context, status))));
  const commands = {
    restart,
    install: async () => (await installServer(context)) && restart(),
    fixDocument: () => fix(false),
    rewriteSelection: () => fix(true),
    learn: () => learn(context),
  };
  context.subscriptions.push(
    status.item,
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`psg.${name}`, reporting(run)),
    ),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (["psg.serverPath", "psg.languages"].some((key) => event.affectsConfiguration(key))) {
        restart();
      } else if (event.affectsConfiguration("psg") && client?.isRunning()) {
        client.sendNotification("workspace/didChangeConfiguration", { settings: settings() });
      }
    }),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  // Stopping fails if the server has died, and then there is nothing to stop.
  await old?.dispose().catch(() => undefined);
}

function reporting(run: () => unknown): () => Promise<void> {
  return async () => {
    try {
      await run();
    } catch (error) {
      vscode.window.showErrorMessage(`psg: ${error instanceof Error ? error.message : error}`);
    }
  };
}

function settings(): object {
  const all = vscode.workspace.getConfiguration("psg");
  return { psg: Object.fromEntries(SERVER_SETTINGS.map((key) => [key, all.get(key)])) };
}

async function start(context: vscode.ExtensionContext, status: Status): Promise<void> {
  await deactivate();
  status.stopped("The server is not running.");
  const command = findServer(context);
  if (!command) {
    offerInstall();
    return;
  }
  const languages = vscode.workspace.getConfiguration("psg").get<string[]>("languages", []);
  client = new LanguageClient(
    "psg",
    // Not in the workspace, where a relative model name could find a stranger's folder.
    { command, args: ["--stdio"], options: { cwd: context.extensionPath } },
    {
      documentSelector: languages.flatMap((language) =>
        ["file", "untitled"].map((scheme) => ({ language, scheme })),
      ),
      initializationOptions: settings,
    },
  );
  client.registerFeature({
    fillClientCapabilities: (capabilities) => (capabilities.experimental = { psgStatus: true }),
    initialize: () => status.update({}),
    getState: () => ({ kind: "static" }),
    clear: () => undefined,
  });
  client.onNotification("psg/status", (state) => status.update(state));
  client.onDidChangeState(({ newState }) => {
    if (newState === State.Stopped) status.stopped("The server has stopped.");
  });
  await client.start();
}

async function offerInstall(): Promise<void> {
  const message = "psg cannot find its server, psg-lsp.";
  const choice = await vscode.window.showWarningMessage(message, "Install", "Set Path");
  if (choice === "Install") vscode.commands.executeCommand("psg.install");
  if (choice === "Set Path") {
    vscode.commands.executeCommand("workbench.action.openSettings", "psg.serverPath");
  }
}

async function fix(selectionOnly: boolean): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  if (!client?.isRunning()) throw new Error("the server is not running.");
  const convert = client.code2ProtocolConverter;
  const range = selectionOnly ? [convert.asRange(editor.selection)] : [];
  await client.sendRequest(ExecuteCommandRequest.type, {
    command: "psg.fix",
    arguments: [convert.asUri(editor.document.uri), ...range],
  });
}

async function learn(context: vscode.ExtensionContext): Promise<void> {
  if (!vscode.workspace.isTrusted) throw new Error("learning needs a trusted workspace.");
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (!folders.length) throw new Error("open a git repository first.");
  const server = findServer(context);
  if (!server) return offerInstall();
  const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
  if (!folder) return;
  const command = ["learn", ".", "-o", ".psg/model"];
  const process = new vscode.ProcessExecution(beside(server, "psg-train"), command);
  await vscode.tasks.executeTask(new vscode.Task({ type: "process" }, folder, "learn", "psg", process));
}
