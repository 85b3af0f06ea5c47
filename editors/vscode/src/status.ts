// The status bar item: whether psg is checking, on which device, and with which model.

import * as path from "node:path";
import * as vscode from "vscode";

export interface State {
  checking?: boolean;
  device?: string;
  model?: string;
}

export class Status {
  readonly item = vscode.window.createStatusBarItem("psg", vscode.StatusBarAlignment.Right);
  private state: State = {};
  private timer?: NodeJS.Timeout;

  constructor() {
    this.item.name = "psg";
  }

  update(change: State): void {
    this.state = { ...this.state, ...change };
    // A keystroke's check is over before a spinner could be read.
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.draw(), this.state.checking ? 200 : 0);
  }

  stopped(reason: string): void {
    clearTimeout(this.timer);
    this.state = {};
    this.show("$(warning) psg", `${reason} Click to start it.`, "psg.restart");
  }

  private draw(): void {
    const { checking, device, model } = this.state;
    const icon = checking ? "$(sync~spin)" : "$(check)";
    const detail = device && model ? `: ${path.basename(model)} on ${device}` : "";
    const settings = { title: "", command: "workbench.action.openSettings", arguments: ["psg."] };
    this.show(`${icon} psg${detail}`, checking ? "Checking" : (model ?? "Ready"), settings);
  }

  private show(text: string, tooltip: string, command: string | vscode.Command): void {
    Object.assign(this.item, { text, tooltip, command });
    this.item.show();
  }
}
