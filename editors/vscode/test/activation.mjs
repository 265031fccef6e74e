// Activates the extension against stand-ins for VS Code and the language client.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { transformSync } from "esbuild";

const source = readFileSync(new URL("../src/extension.ts", import.meta.url), "utf8");
const { code } = transformSync(source, { loader: "ts", format: "cjs" });
const document = (languageId, text = "") => ({ languageId, getText: () => text });
const installed = process.execPath;
const missing = `${installed}-missing`;

async function activate(command, opened) {
  const listeners = new Set();
  const editor = {
    errors: [],
    selectors: [],
    async open(next) {
      listeners.forEach((listener) => listener(next));
      await setImmediate();
    },
  };
  const modules = {
    vscode: {
      window: { showErrorMessage: (message) => editor.errors.push(message) },
      workspace: {
        textDocuments: [opened],
        getConfiguration: () => ({ get: (name, usual) => (name === "path" ? command : usual) }),
        createFileSystemWatcher: () => ({}),
        onDidOpenTextDocument(listener) {
          listeners.add(listener);
          return { dispose: () => listeners.delete(listener) };
        },
      },
    },
    "vscode-languageclient/node": {
      LanguageClient: class {
        constructor(_name, _server, options) {
          editor.selectors.push(...options.documentSelector);
        }
        async start() {
          if (!existsSync(command)) throw new Error("no such program");
        }
      },
    },
  };
  const module = {};
  const require = (name) => modules[name] ?? createRequire(import.meta.url)(name);
  new Function("module", "require", code)(module, require);
  await module.exports.activate({ subscriptions: [] });
  return editor;
}

test("any Python starts an installed server, for notebooks too", async () => {
  const { errors, selectors } = await activate(installed, document("python"));
  assert.deepEqual(errors, []);
  assert.deepEqual(
    selectors.map((filter) => filter.notebook?.notebookType ?? filter.language),
    ["cuda-cpp", "cuda", "python", "jupyter-notebook"],
  );
});

test("a missing program is reported once, and only for CUDA", async () => {
  const editor = await activate(missing, document("python", "print(1)"));
  await editor.open(document("markdown", "__global__"));
  assert.deepEqual([editor.errors, editor.selectors], [[], []]);
  await editor.open(document("python", "code = '__global__ void k() {}'"));
  await editor.open(document("cuda-cpp"));
  assert.equal(editor.errors.length, 1);
});

test("a missing program is reported at once for a CUDA file", async () => {
  const { errors } = await activate(missing, document("cuda-cpp"));
  assert.match(errors.join(), /Install cuda-lint/);
});
