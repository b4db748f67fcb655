const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { findProgram } = require("./program");

let client;

async function start() {
  await deactivate();
  const setting = vscode.workspace.getConfiguration("rally-lint").get("path");
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const command = findProgram(setting, folders, process.env);
  if (!command) return explainMissing(setting);
  const documentSelector = [
    { scheme: "file", language: "markdown" },
    { scheme: "untitled", language: "markdown" },
    { scheme: "file", pattern: "**/.ai/**/*.{yaml,yml,json,jsonl}" },
  ];
  client = new LanguageClient("rally-lint", "rally-lint", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

async function explainMissing(setting) {
  // Someone who only edits ordinary Markdown should hear nothing.
  if (!setting && !(await vscode.workspace.findFiles("**/{.ai/**/*.md,rally-lint.toml}", "**/node_modules/**", 1)).length) return;
  const problem = setting ? `There is no program at ${setting}.` : "The rally-lint program was not found.";
  const choice = await vscode.window.showWarningMessage(
    `${problem} Run "pipx install ." in a clone of rally-lint, or set rally-lint.path.`,
    "Try again",
    "Open settings",
  );
  if (choice === "Try again") await start();
  if (choice === "Open settings") await vscode.commands.executeCommand("workbench.action.openSettings", "rally-lint.path");
}

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("rally-lint.restart", start),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rally-lint") && start()),
  );
  start();
}

async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

module.exports = { activate, deactivate };
