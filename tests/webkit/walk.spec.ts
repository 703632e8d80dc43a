// One walk through each part of the page that leans on the browser: workers, storage, streams and files.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { test as base, expect } from "@playwright/test";

import { file } from "../browser/fixtures";
import { large, stuck } from "../browser/inputs";
import { type Site, serve } from "../browser/site";
import { WebKit } from "./driver";

const test = base.extend<{ site: Site; webkit: WebKit }>({
  site: async ({}, use) => {
    const site = await serve();
    await use(site);
    site.close();
  },
  webkit: async ({ site }, use, info) => {
    const webkit = await WebKit.start();
    await webkit.open(site.url);
    await use(webkit);
    writeFileSync(info.outputPath("end.png"), await webkit.screenshot());
    await webkit.stop();
  },
});
test.setTimeout(90_000);

const CLUSTER = file("public/examples/fragmented.yaml").toString();

test("a paste is answered on a map, fixed, and kept over a reload", async ({ webkit }) => {
  await webkit.paste(CLUSTER);
  await webkit.expectText(".verdict h2", "does not fit");
  await webkit.expectText(".map", "free");
  await webkit.reload();
  await webkit.expectText(".verdict h2", "does not fit");
  await webkit.press("Apply");
  await webkit.expectText(".answer", "Undo");
});

test("a link is made without secrets, and opens", async ({ webkit }) => {
  await webkit.paste(file("tests/data/secrets.txt").toString());
  await webkit.expectText(".answer", "more than any node");
  await webkit.press("Share");
  const link = (): Promise<string> => webkit.run("return document.querySelector('dialog [readonly]')?.value ?? ''");
  await expect.poll(link).toContain("#/s/1/");
  const url = await link();
  await webkit.open("about:blank");
  await webkit.open(url);
  await webkit.expectText(".answer", "more than any node");
  expect(await webkit.run("return document.body.textContent")).not.toContain("MARKER");
});

test("a large compressed dump is streamed", async ({ webkit }, info) => {
  writeFileSync(info.outputPath("dump.yaml.gz"), gzipSync(large(stuck("dumped"))));
  await webkit.chooseFile(info.outputPath("dump.yaml.gz"));
  await webkit.expectText(".verdict h2", "dumped");
});

test("a lesson is solved, and typing at the end changes that", async ({ webkit, site }) => {
  await webkit.open(`${site.url}#/learn/selectors`);
  await webkit.press("Nowhere");
  const cluster = file("public/lessons/04-selectors/cluster.yaml").toString();
  await webkit.paste(cluster.replace("    topology.kubernetes.io/zone: west\n", ""));
  await webkit.expectText("main", "Solved.");
  await webkit.type("---\uE007oops");
  await webkit.expectText("main", "each document must be YAML");
});

test("the single file works from a disk", async ({ webkit }) => {
  await webkit.open(pathToFileURL(join(import.meta.dirname, "../../dist/podfit.html")).href);
  await webkit.paste(CLUSTER);
  await webkit.expectText(".verdict h2", "does not fit");
});
