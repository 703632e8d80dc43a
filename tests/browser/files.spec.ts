// Input that is not in the editor: large files and pastes, archives, and what is not text at all.

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import type { Locator, Page } from "@playwright/test";

import {
  applyFix,
  button,
  editorText,
  expect,
  expectAccessible,
  expectText,
  file,
  onMap,
  openFile,
  paste,
  test,
  typeAtEnd,
  verdict,
  wholeCluster,
} from "./fixtures";
import { healthy, large, node, pod, stuck } from "./inputs";

const DUMP = large(stuck("dumped"));
const openFiles = (page: Page): Locator => page.getByRole("list", { name: "Files in the input" }).getByRole("listitem");

const WAYS_IN: Record<string, (page: Page) => Promise<void>> = {
  "dump.yaml": (page) => openFile(page, "dump.yaml", DUMP),
  "Pasted text": (page) => paste(page, DUMP),
};

for (const [name, bringIn] of Object.entries(WAYS_IN)) {
  test(`a large input (${name}) outlasts an example, and is asked for again after a reload`, async ({ page, site }) => {
    await page.goto(site.url);
    await bringIn(page);
    await wholeCluster(page).check();
    await expect(verdict(page)).toContainText("default/dumped does not fit");
    await page.getByLabel("Examples").selectOption("typo");
    await expect(verdict(page)).toContainText("ml/inference");
    await expect(page.locator(".answer")).not.toContainText(/dumped|worker/);
    await page.goBack();
    await expect(verdict(page)).toContainText("default/dumped does not fit");

    await applyFix(page);
    await expect(page.locator(".applied .diff")).toContainText("disk: ssd");
    await expect(button(page, "Copy the changed input")).toBeHidden();
    await page.reload();
    await expect(page.locator(".to-reopen")).toContainText(name);
    await expect(page.getByRole("alert")).toContainText("was undone");
    await expectText(page, "");
    await expectAccessible(page);
    await bringIn(page);
    await expect(verdict(page)).toContainText("default/dumped does not fit");
    await expect(page.locator(".to-reopen")).toBeHidden();
    await expect(wholeCluster(page)).toBeChecked();
  });
}

test("a rewritten object that stays in an edited text is never unseen", async ({ page, site }) => {
  await page.goto(site.url);
  await openFile(page, "dump.yaml", DUMP);
  await applyFix(page);
  await typeAtEnd(page, "# mine");
  await page.reload();
  await openFile(page, "dump.yaml", DUMP);
  await expect(verdict(page)).toContainText("default/dumped fits");
  await expect(page.getByText("objects that podfit rewrote")).toBeVisible();
  expect(await editorText(page)).toMatch(/do not apply this text.*\n# mine$/);
});

test("a file that is opened while another is being read joins it, and closes on its own", async ({ page, site }) => {
  await page.goto(site.url);
  await expect(button(page, "Clear")).toBeVisible();
  // The first file stays half read until the second has been opened.
  const resume = await page.evaluateHandle(() => {
    const [post, held] = [Worker.prototype.postMessage, [] as (() => void)[]];
    Worker.prototype.postMessage = function (message: { request?: string }): void {
      const send = (): void => post.call(this, message);
      if (message.request === '"AddFile"') held.push(send);
      else send();
    };
    return (): void => {
      Worker.prototype.postMessage = post;
      held.forEach((send) => send());
    };
  });
  await openFile(page, "nodes.yaml", large(node("worker")));
  await expect(button(page, "Cancel nodes.yaml")).toBeVisible();
  await openFile(page, "pods.yaml", large(pod("dumped")));
  await expect(openFiles(page)).toHaveCount(2);
  await resume.evaluate((run) => run());
  const read = page.getByLabel("What was read");
  await expect(read).toContainText("400 ConfigMap");
  await expect(onMap(page, "worker")).toBeVisible();
  await expect(page.getByLabel("Notes on the input")).toBeHidden();
  await button(page, "Close nodes.yaml").click();
  await expect(read).toContainText("200 ConfigMap");
  await expect(verdict(page)).toContainText("default/dumped");
  await expect(onMap(page, "worker")).toBeHidden();
});

test("a picture is refused, whatever its size", async ({ page, site }) => {
  await page.goto(site.url);
  await paste(page, stuck("mine"));
  const picture = file("docs/screenshot.png");
  for (const [name, copies] of [
    ["small.png", 1],
    ["large.png", Math.ceil(7e6 / picture.length)],
  ] as const) {
    await openFile(page, name, Buffer.concat(Array<Buffer>(copies).fill(picture)));
    await expect(page.getByRole("alert")).toContainText(`${name} was not opened`);
  }
  await expectText(page, stuck("mine"));
  await expect(openFiles(page)).toHaveCount(0);
});

test("a support bundle opens as a zip and as a tar.gz", async ({ page, site }, { outputDir }) => {
  const folder = join(outputDir, "bundle");
  mkdirSync(join(folder, "default"), { recursive: true });
  // It makes the archive too large to be taken in with one read.
  writeFileSync(join(folder, "core.bin"), randomBytes(7e6));
  writeFileSync(join(folder, "nodes.yaml"), node("worker"));
  writeFileSync(join(folder, "default/pods.yaml"), pod("bundled"));
  await page.goto(site.url);
  for (const [name, tool] of [
    ["bundle.zip", "zipfile"],
    ["bundle.tar.gz", "tarfile"],
  ] as const) {
    execFileSync("python3", ["-m", tool, "-c", name, "bundle"], { cwd: outputDir });
    await page.getByLabel("Open files").setInputFiles(join(outputDir, name));
    await expect(verdict(page)).toContainText("default/bundled does not fit");
    await button(page, "Show in the input").first().click();
    await expect(page.locator(".excerpt").first()).toContainText(`${name}/bundle/default/pods.yaml, line`);
    await expect(page.locator(".excerpt pre")).toHaveCount(0);
    await button(page, "Clear").click();
    await expect(verdict(page)).toBeHidden();
  }
});

test("a healthy dump gets a headline, and one that was cut off does not pass for healthy", async ({ page, site }) => {
  await page.goto(site.url);
  await paste(page, healthy);
  await expect(page.locator(".headline.good-news")).toContainText("Nothing is waiting");
  await expect(page.locator(".tally")).toContainText("1 node");
  await expect(page.getByText("Why is my pod Pending?")).toBeHidden();
  await expectAccessible(page);
  await openFile(
    page,
    "cut.json",
    `{"apiVersion": "v1", "kind": "List", "items": [${'{"kind": "Secret"},\n'.repeat(9)}{"ki`,
  );
  await expect(page.locator(".headline:not(.good-news)")).toBeVisible();
});

test("the files of a folder are listed, lost and opened again as one", async ({ page, site }) => {
  const contents = { "dump/nodes.yaml": node("worker"), "dump/pods.yaml": pod("filed"), "dump/notes.md": pod("noted") };
  const files = Object.entries(contents).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  await page.goto(site.url);
  await page.getByLabel("Open files").setInputFiles(files);
  await expect(page.getByLabel("What was read")).toContainText("1 Pending pod, 1 node");
  await expect(page.getByRole("alert")).toContainText("dump/notes.md was passed over");
  await page.getByLabel("Open files").setInputFiles(files.slice(1));
  await expect(page.getByRole("alert")).toContainText("dump/ took the place");
  await expect(page.getByLabel("What was read")).toContainText("Read 1 Pending pod.");
  await expect(openFiles(page)).toHaveText([/^dump\/ /]);
  await page.reload();
  await expect(page.locator(".to-reopen strong")).toHaveText("Open or paste again: dump/");
  await button(page, "Go on without it").click();
  await expect(page.locator(".to-reopen")).toBeHidden();
});
