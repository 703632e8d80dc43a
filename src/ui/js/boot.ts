// Starts the page: offers the bridge to the Rust app, loads that, and says so if it cannot.

import { Editor } from "./editor";
import { Engine } from "./engine";
import { droppedFiles, excerpt } from "./files";
import { holdCausesWhileTyping } from "./steady";

interface App {
  default: () => Promise<unknown>;
}

const asset = (name: string): string => new URL(name, import.meta.url).href;

function fail(message: string): void {
  const notice = document.getElementById("loading");
  if (notice) {
    notice.textContent = message;
    notice.setAttribute("role", "alert");
  }
}

async function start(): Promise<void> {
  if (typeof WebAssembly !== "object") {
    fail("podfit needs WebAssembly, which this browser lacks or has turned off. The podfit command does the same job.");
    return;
  }
  const content = fetch(asset("content.json")).then((reply) => reply.text());
  const app = import(asset("app.js")) as Promise<App>;
  const engine = new Engine(asset("worker.js"), asset("worker_bg.wasm"));
  Object.assign(globalThis, { podfit: { Editor, engine, droppedFiles, excerpt, content: await content } });
  await (await app).default();
  document.getElementById("loading")?.remove();
  holdCausesWhileTyping();
  // Without a service worker the page still works, only not offline.
  if ("serviceWorker" in navigator) {
    await engine.ready.then(() => navigator.serviceWorker.register("./offline.js")).catch(() => undefined);
  }
}

start().catch((error: unknown) => {
  fail(
    error instanceof WebAssembly.CompileError
      ? "podfit could not be started. It needs a browser from 2023 or later. The podfit command does the same job."
      : "podfit could not be loaded. Check your connection, and reload the page.",
  );
});
