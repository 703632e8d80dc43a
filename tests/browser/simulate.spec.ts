import { button, expect, expectAccessible, paste, test } from "./fixtures";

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
  await page.getByLabel("Take out").selectOption("Node large");
  await button(page, "Drain").click();
  const headline = page.locator(".headline");
  await expect(headline).toHaveText(/After the drain of 1 node, shop\/web stays down/);
  await expect(page.getByRole("row", { name: "shop/web" })).toContainText("0 of 1");
  await button(page, "Why, and fixes").click();
  await expect(page.locator(".fixes > li").first()).toContainText(/Checked.*Helm.*kubectl/s);
  const steps = page.getByLabel("What happens");
  await expect(steps.getByRole("heading", { name: "<b>west</b>" })).toBeVisible();
  await button(page, "Next").click();
  await expect(steps.getByRole("status")).toContainText("is evicted from large");
  await expect(steps.locator(".retired")).toContainText("cordoned, 0 pods");
  await expectAccessible(page);
  await button(page, "Previous").click();
  await expect(steps.locator(".retired")).toContainText("cordoned, 1 pod");

  await button(page, "Share").click();
  await page.getByLabel("Replace names").check();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeHidden();
  await page.goto(link);
  await expect(headline).toHaveText(/After the drain of 1 node, x\d+\/x\d+ stays down/);
  await expect(button(page, "Drain")).toHaveAttribute("aria-pressed", "true");
});

test("each zone is lost in turn, a file is applied, and the choice outlasts a reload", async ({ page, site }) => {
  await page.goto(site.url);
  await paste(page, dump);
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
