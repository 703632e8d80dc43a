import { button, expect, expectAccessible, onMap, paste, tab, test } from "./fixtures";

const node = (name: string, zone: string, cpu: number): string => `apiVersion: v1
kind: Node
metadata: {name: ${name}, uid: ${name}, labels: {topology.kubernetes.io/zone: ${zone}}}
status: {allocatable: {cpu: ${cpu}, pods: 9}}
`;

const deployment = (name: string, cpu: number, uid = ""): string => `apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}, namespace: shop${uid && `, uid: ${uid}, labels: {app.kubernetes.io/managed-by: Helm}`}}
spec:
  replicas: 1
  selector: {matchLabels: {app: ${name}}}
  template:
    metadata: {labels: {app: ${name}}}
    spec: {containers: [{name: main, image: web, resources: {requests: {cpu: ${cpu}}}}]}
${uid && "status: {replicas: 1}\n"}`;

const pod = `apiVersion: v1
kind: Pod
metadata:
  {name: web-5d-x, namespace: shop, uid: p, labels: {app: web}, ownerReferences: [{kind: ReplicaSet, name: web-5d, controller: true}]}
spec: {nodeName: large, containers: [{name: main, image: web, resources: {requests: {cpu: 3}}}]}
status: {phase: Running}
`;

/** `web` fits only on the node that it runs on. */
const dump = [node("large", "east", 4), node("small", "<b>west</b>", 2), deployment("web", 3, "d"), pod].join("---\n");

test("a healthy dump is drained, stepped through and shared", async ({ page, site }) => {
  await page.goto(site.url);
  await paste(page, dump);
  await onMap(page, "large").click();
  await page.getByRole("button", { name: "Drain", exact: true }).click();
  const headline = page.locator(".headline");
  await expect(headline).toHaveText(/After the drain of 1 node, shop\/web stays down/);
  await expect(page.getByRole("row", { name: "shop/web" })).toContainText("0 of 1");
  await expect(page.locator(".fixes > li").first()).toContainText(/Checked.*Helm.*kubectl/s);
  const steps = page.getByLabel("What happens");
  await expect(onMap(page, "<b>west</b>")).toBeVisible();
  await expect(onMap(page, "Without a node")).toHaveAccessibleName(/1 pod/);
  await steps.getByRole("slider").fill("0");
  await expect(onMap(page, "Without a node")).toHaveAccessibleName(/0 pods/);
  await expect(onMap(page, "large").locator(".slab.running")).toContainText("web-5d-x");
  await button(page, "Next step").click();
  await expect(steps.getByRole("status")).toContainText("is evicted from large");
  await expect(onMap(page, "large")).toHaveAccessibleName(/Draining, 1 pod evicted/);
  await expectAccessible(page);
  await button(page, "Play").click();
  await expect(steps.getByRole("status")).toContainText("How it ends");
  await expect(button(page, "Play")).toBeVisible();

  await button(page, "Share").click();
  await page.getByLabel("Replace names").check();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeHidden();
  await page.goto(link);
  await expect(headline).toHaveText(/After the drain of 1 node, x\d+\/x\d+ stays down/);
  await expect(page.getByLabel("Operations")).toContainText(/Drain x\d+/);
});

test("each zone is lost in turn, a file is applied, and the choice outlasts a reload", async ({ page, site }) => {
  await page.goto(site.url);
  await paste(page, dump);
  await tab(page, "What if").click();
  await button(page, "Lose each zone").click();
  await expect(page.getByRole("row", { name: "east" })).toContainText("shop/web (0 of 1)");
  await button(page, "Details for east").click();
  const headline = page.locator(".headline");
  await expect(headline).toContainText("After the loss of 1 node");
  await button(page, "Close the simulation").click();
  await expect(headline).toContainText("Nothing is waiting");

  const release = { name: "api.yaml", mimeType: "text/yaml", buffer: Buffer.from(deployment("api", 8)) };
  await page.getByLabel("Apply a file").setInputFiles(release);
  await expect(headline).toContainText("After the release, shop/api does not start");
  await page.reload();
  await expect(headline).toContainText("After the release, shop/api does not start");
});

test("a workload beyond the first twenty gets its fixes when asked", async ({ page, site }) => {
  const release = Array.from({ length: 21 }, (_, nth) => deployment(`large-${nth}`, 8)).join("---\n");
  await page.goto(site.url);
  await paste(page, dump);
  await tab(page, "What if").click();
  await page
    .getByLabel("Apply a file")
    .setInputFiles({ name: "a.yaml", mimeType: "text/yaml", buffer: Buffer.from(release) });
  await expect(page.locator(".headline")).toContainText("20 other workloads");
  await page.getByRole("button", { name: "Why", exact: true, expanded: false }).last().click();
  await button(page, "Find the cause and the fixes").click();
  await expect(button(page, "Find the cause and the fixes")).toBeHidden();
  await expect(page.locator(".fixes > li").first()).toContainText("Checked");
});

test("operations add up, and wait while another tab is open", async ({ page, site }) => {
  await page.goto(site.url);
  await paste(page, dump);
  await onMap(page, "east").click();
  await button(page, "Lose").click();
  const [headline, operations] = [page.locator(".headline"), page.getByLabel("Operations").getByRole("listitem")];
  await expect(headline).toContainText("shop/web stays down");
  await onMap(page, "large").click();
  await button(page, "Add nodes like it").click();
  await expect(operations).toHaveText([/^Lose .*zone=east/, /^Add 1 like large/]);
  await expect(page.locator(".headline.good-news")).toBeVisible();
  await expect(onMap(page, "large-new-1")).toHaveAccessibleName(/1 pod placed/);
  await tab(page, "Cluster").click();
  await expect(headline).toContainText("Nothing is waiting");
  await tab(page, "What if").click();
  await operations.last().getByRole("button", { name: "Remove" }).click();
  await expect(headline).toContainText("shop/web stays down");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`in ${colorScheme}, a healthy dump opens on its room and on what would not survive`, async ({ page, site }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(site.url);
    await paste(page, dump);
    await expect(tab(page, "Cluster")).toHaveAttribute("aria-selected", "true");
    await expect(page.getByRole("row", { name: "All nodes" })).toContainText("3 of 6");
    await expect(page.getByRole("group", { name: "Loss of zone" }).getByRole("row")).toHaveText([
      /Loss/,
      /east.*shop\/web/,
    ]);
    await expectAccessible(page);
    await button(page, "Simulate a drain of large").click();
    await expect(page.locator(".headline")).toContainText("shop/web stays down");
    await expectAccessible(page);
  });
}
