// Starts `cuda-lint lsp` for CUDA files.
import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const settings = workspace.getConfiguration("cudaLint");
  const command = settings.get<string>("path", "cuda-lint");
  const watcher = workspace.createFileSystemWatcher("**/{.cuda-lint.yaml,compile_commands.json}");
  const client = new LanguageClient(
    "cuda-lint",
    { command, args: ["lsp", ...settings.get<string[]>("arguments", [])] },
    {
      documentSelector: ["cuda-cpp", "cuda"].map((language) => ({ scheme: "file", language })),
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
