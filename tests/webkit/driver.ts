// The system's WebKit. Playwright drives only its own patched build, so this speaks WebDriver.

import { type ChildProcess, spawn } from "node:child_process";

import { expect } from "@playwright/test";

import { serve } from "../browser/site";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const EDITOR = `[...document.querySelectorAll("*")]
  .map((host) => host.shadowRoot?.querySelector("[contenteditable=true]")).findLast(Boolean)`;

async function call<T>(url: string, body: object, method = "POST"): Promise<T> {
  const response = await fetch(url, { method, body: JSON.stringify(body) });
  const { value } = (await response.json()) as { value: T };
  if (!response.ok) {
    throw new Error(`${url}: ${JSON.stringify(value)}`);
  }
  return value;
}

export class WebKit {
  private constructor(
    private readonly driver: ChildProcess,
    private readonly session: string,
  ) {}

  static async start(): Promise<WebKit> {
    const placeholder = await serve();
    const { origin, port } = new URL(placeholder.url);
    placeholder.close();
    const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
    await expect(() => fetch(`${origin}/status`)).toPass({ timeout: 10_000 });
    const capabilities = { alwaysMatch: { timeouts: { implicit: 20_000 } } };
    const { sessionId } = await call<{ sessionId: string }>(`${origin}/session`, { capabilities });
    const browser = new WebKit(driver, `${origin}/session/${sessionId}`);
    await call(`${browser.session}/window/rect`, { width: 1360, height: 860 });
    return browser;
  }

  async stop(): Promise<void> {
    await call(this.session, {}, "DELETE").finally(() => this.driver.kill());
  }

  async open(url: string): Promise<void> {
    await call(`${this.session}/url`, { url });
  }

  async reload(): Promise<void> {
    await call(`${this.session}/refresh`, {});
  }

  /** The body of a function, whose parameters are in `arguments`. */
  run<T>(script: string, ...args: string[]): Promise<T> {
    return call(`${this.session}/execute/sync`, { script, args });
  }

  private async find(xpath: string): Promise<string> {
    const found = await call<Record<string, string>>(`${this.session}/element`, { using: "xpath", value: xpath });
    return `${this.session}/element/${found[ELEMENT]}`;
  }

  async press(button: string): Promise<void> {
    const named = `starts-with(normalize-space(), "${button}") or starts-with(@aria-label, "${button}")`;
    await call(`${await this.find(`//button[not(@disabled)][${named}]`)}/click`, {});
  }

  async chooseFile(path: string): Promise<void> {
    await call(`${await this.find("//input[@type='file']")}/value`, { text: path });
  }

  /** Types into the editor. The keys are in WebDriver's own code, such as U+E009 for Control. */
  async type(keys: string): Promise<void> {
    const find = (): Promise<Record<string, string> | null> => this.run(`return ${EDITOR}`);
    await expect.poll(find, { timeout: 20_000 }).toBeTruthy();
    await call(`${this.session}/element/${(await find())?.[ELEMENT]}/value`, { text: keys });
  }

  /** Replaces the editor's text. */
  async paste(text: string): Promise<void> {
    await this.type("\uE009a\uE000");
    const script = `const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", arguments[0]);
      ${EDITOR}.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, cancelable: true, clipboardData }));`;
    await this.run(script, text);
  }

  async expectText(selector: string, text: string): Promise<void> {
    const read = (): Promise<string> =>
      this.run("return document.querySelector(arguments[0])?.textContent ?? ''", selector);
    await expect.poll(read, { timeout: 20_000 }).toContain(text);
  }

  async screenshot(): Promise<Buffer> {
    const { value } = (await (await fetch(`${this.session}/screenshot`)).json()) as { value: string };
    return Buffer.from(value, "base64");
  }
}
