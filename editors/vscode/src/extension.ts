// Starts `cuda-lint lsp` for CUDA files, Python files and notebooks.
import { execFile } from "node:child_process";
import { type ExtensionContext, type TextDocument, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const cudaLanguages = ["cuda-cpp", "cuda"];

function holdsCuda(document: TextDocument): boolean {
  return (
    cudaLanguages.includes(document.languageId) ||
    (document.languageId === "python" && document.getText().includes("__global__"))
  );
}

function canRun(command: string): Promise<boolean> {
  return new Promise((resolve) => {
    // The client runs the server in that folder too, so a relative path means the same.
    execFile(command, ["--version"], { cwd: workspace.workspaceFolders?.[0]?.uri.fsPath }, (error) => {
      resolve(error === null);
    });
  });
}

async function start(context: ExtensionContext, command: string, options: string[]): Promise<void> {
  const watcher = workspace.createFileSystemWatcher("**/{.cuda-lint.yaml,compile_commands.json}");
  const client = new LanguageClient(
    "cuda-lint",
    { command, args: ["lsp", ...options] },
    {
      documentSelector: [
        ...cudaLanguages.map((language) => ({ scheme: "file", language })),
        { scheme: "file", language: "python" },
        { notebook: { scheme: "file", notebookType: "jupyter-notebook" }, language: "*" },
      ],
      synchronize: { fileEvents: watcher },
    },
  );
  context.subscriptions.push(watcher, client);
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot run '${command}'. Install cuda-lint, or set cudaLint.path.`);
  }
}

export async function activate(context: ExtensionContext): Promise<void> {
  const settings = workspace.getConfiguration("cudaLint");
  const command = settings.get<string>("path", "cuda-lint");
  const options = settings.get<string[]>("arguments", []);
  if ((await canRun(command).catch(() => false)) || workspace.textDocuments.some(holdsCuda)) {
    await start(context, command, options);
    return;
  }
  // Most Python holds no CUDA, so a missing program is no news until some is opened.
  const waiting = workspace.onDidOpenTextDocument((document) => {
    if (holdsCuda(document)) {
      waiting.dispose();
      void start(context, command, options);
    }
  });
  context.subscriptions.push(waiting);
}
