import { button, expect, expectAccessible, test, verdict } from "./fixtures";

test("what-if changes are listed and reset", async ({ page, site }) => {
  await page.goto(`${site.url}#/example/fragmented`);
  await page.getByText("What if…").click();
  await page.getByRole("slider", { name: "Request for cpu" }).fill("1000");
  await expect(verdict(page)).toContainText("transcoder fits");
  await expect(page.getByLabel("What-if changes")).toContainText("Requesting 1 core of cpu");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(verdict(page)).toContainText("does not fit");
});

test("a what-if switch stays where it is, and switches back", async ({ page, site }) => {
  await page.goto(`${site.url}#/example/fragmented`);
  await page.getByText("What if…").click();
  const toggle = page.getByRole("button", { name: "Without the request for 2500m" });
  await toggle.click();
  await expect(verdict(page)).toContainText("transcoder fits");
  await expect(toggle).toHaveAttribute("aria-pressed", "true");
  await expect(toggle).toBeInViewport();
  await expect(page.getByLabel("What-if changes")).toBeInViewport();
  await toggle.click();
  await expect(verdict(page)).toContainText("does not fit");
});

test("the pod that is removed is the one that was chosen", async ({ page, site }) => {
  await page.goto(`${site.url}#/example/fragmented`);
  await page.getByText("What if…").click();
  const choose = (name: string): Promise<string[]> =>
    page
      .locator(".what-if")
      .getByRole("combobox", { name: new RegExp(`^${name}`) })
      .selectOption({ index: 2 });
  const [[chosen = ""], [node = ""]] = [await choose("Pod"), await choose("Node")];
  await button(page, "Cordon or uncordon").click();
  const changes = page.getByLabel("What-if changes").getByRole("listitem");
  await expect(changes).toContainText([node]);
  await button(page, "Remove this pod").click();
  await expect(changes).toContainText([node, chosen]);
  await expect(button(page, "Remove this pod")).toBeDisabled();
  await button(page, "Add nodes like it").click();
  await expect(changes).toContainText([node, chosen, `1 more node like ${node}`]);
});

test("a number of nodes that cannot be added is refused", async ({ page, site }) => {
  await page.goto(`${site.url}#/example/fragmented`);
  await page.getByText("What if…").click();
  for (const count of ["99999", "-3", "0", "1.5", "", "2"]) {
    await page.getByLabel("Number of nodes to add").fill(count);
    await button(page, "Add nodes like it").click();
  }
  await expect(page.getByLabel("What-if changes").getByRole("listitem")).toHaveText([/^With 2 more nodes/]);
});
