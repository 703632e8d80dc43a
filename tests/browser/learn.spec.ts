import { expect, expectAccessible, expectText, file, paste, test, verdict } from "./fixtures";

test("a lesson is completed, with a wrong guess on the way", async ({ page, site }) => {
  await page.goto(`${site.url}#/learn`);
  await expect(page.getByText("0 of 14 done")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Selectors and node affinity" }).click();
  await page.getByRole("button", { name: "node-a" }).click();
  await expect(page.getByText("Not quite.").locator("..")).toContainText(
    "That node has topology.kubernetes.io/zone=east",
  );
  await page.getByRole("button", { name: "Nowhere" }).click();
  await expect(page.getByText("Right.")).toBeVisible();

  await page.getByText("Step through the scheduling cycle").click();
  await page.getByRole("button", { name: "Next step" }).press("ArrowRight");
  await expect(page.locator(".stepper .box.out")).toHaveCount(3);
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator(".stepper .box.out")).toHaveCount(0);

  await page.getByRole("button", { name: "Show a hint" }).click();
  await expect(page.locator(".hints li")).toHaveCount(1);
  await paste(page, file("public/lessons/04-selectors/cluster.yaml").toString().replace("    disk: ssd\n", ""));
  await expect(page.getByText("Not yet.").locator("..")).toContainText("must keep asking");
  await paste(page, file("public/lessons/04-selectors/solution.yaml").toString());
  await expect(page.getByText("Solved.")).toBeInViewport();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Open this cluster in Diagnose" }).click();
  await expect(verdict(page)).toContainText("default/db does not fit");
  await page.goBack();
  await page.getByRole("button", { name: "Nowhere" }).click();
  await expectText(page, file("public/lessons/04-selectors/solution.yaml").toString());
  await page.getByRole("link", { name: "Learn" }).click();
  await expect(page.getByText("1 of 14 done")).toBeVisible();
});

test("an exercise hides the answer until a guess, and embeds without the menus", async ({ page, site }) => {
  await page.goto(`${site.url}#/example/scores`);
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByLabel("Share as").selectOption("#/exercise/");
  const link = page.getByRole("textbox", { name: "Link" });
  await expect(link).toHaveValue(/#\/exercise\//);
  await page.goto((await link.inputValue()).replace("#/", "#/embed/"));
  await expect(page.getByRole("button", { name: "fast" })).toBeVisible();
  await expect(page.locator(".verdict, nav")).toHaveCount(0);
  await page.getByRole("button", { name: "fast" }).click();
  await expect(verdict(page)).toContainText("fits");
});
