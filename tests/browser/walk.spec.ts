// Seeded random walks through the page, beside a model of what the user's text must be.
// More of them: WALK_SEEDS=0:100 npx playwright test --config tests/browser walk

import type { Page } from "@playwright/test";

import {
  applyFix,
  button,
  editorText,
  expect,
  expectText,
  openFile,
  paste,
  test,
  typeAtEnd,
  verdict,
} from "./fixtures";
import { large, linkFragment, node, savedFile, stuck } from "./inputs";

const [FIRST_SEED = 0, END_SEED = 0] = (process.env.WALK_SEEDS ?? "0:3").split(":").map(Number);
const STEPS = 25;
const DUMP = large(node("dumped").replace("ssd", "none"));

interface Walk {
  page: Page;
  url: string;
  /** The user's text, and then what each fix that is still applied made of it. */
  texts: string[];
  hasDump: boolean;
  /** The fragments that Back leads through, ending in the current one. */
  history: string[];
  /** Numbers what is pasted, so that no text can pass for another. */
  step: number;
}

interface Move {
  isPossible: (walk: Walk) => boolean | Promise<boolean>;
  make: (walk: Walk) => Promise<unknown>;
}

const ownText = ({ texts }: Walk): string => texts.at(-1) ?? "";
const isOwn = ({ history }: Walk): boolean => history.at(-1) === "#/";
const isInTool = ({ history }: Walk): boolean => !history.at(-1)?.startsWith("#/learn");

/** A linear congruential generator, which gives a whole number below its argument. */
function random(seed: number): (below: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = Math.imul(state, 1664525) + 1013904223;
    return Math.floor(((state >>> 0) / 2 ** 32) * below);
  };
}

async function arrive(walk: Walk, fragment: string): Promise<void> {
  await expect(walk.page).toHaveURL(walk.url + fragment);
  if (walk.history.at(-1) !== fragment) {
    walk.history.push(fragment);
  }
}

async function open(walk: Walk, name: string, content: string, fragment: string): Promise<void> {
  await openFile(walk.page, name, content);
  await arrive(walk, fragment);
}

function visit(fragment: string): Move {
  return {
    isPossible: ({ history }) => history.at(-1) !== fragment,
    make: (walk) => walk.page.goto(walk.url + fragment).then(() => arrive(walk, fragment)),
  };
}

/** Waits until the page shows the current route, with the answer to its text. */
async function settle(walk: Walk): Promise<void> {
  const { page } = walk;
  await expect(page.locator(isInTool(walk) ? ".answer[aria-busy=false]" : "#predict")).toBeVisible();
  await expect(page.locator(".origin")).toHaveCount(isInTool(walk) && !isOwn(walk) ? 1 : 0);
}

const MOVES: Record<string, Move> = {
  paste: {
    isPossible: isInTool,
    make: async (walk) => {
      await paste(walk.page, stuck(`pasted-${walk.step}`));
      walk.texts = isOwn(walk) ? [stuck(`pasted-${walk.step}`)] : walk.texts;
    },
  },
  type: {
    isPossible: isInTool,
    make: async (walk) => {
      await typeAtEnd(walk.page, `# ${walk.step}\n`);
      walk.texts = isOwn(walk) ? [`${ownText(walk)}# ${walk.step}\n`] : walk.texts;
    },
  },
  "open a small file": {
    isPossible: isInTool,
    make: async (walk) => {
      const text = stuck(`opened-${walk.step}`);
      await open(walk, "small.yaml", text, "#/");
      walk.texts = [`${ownText(walk).trimEnd()}\n---\n${text}`];
    },
  },
  "open a large file": {
    isPossible: (walk) => isInTool(walk) && !walk.hasDump,
    make: async (walk) => {
      await open(walk, "dump.yaml", DUMP, "#/");
      walk.hasDump = true;
    },
  },
  "open a saved file": { isPossible: isInTool, make: (walk) => open(walk, "a.podfit", savedFile, "#/file/1") },
  example: visit("#/example/typo"),
  link: visit(linkFragment),
  lesson: visit("#/learn/taints"),
  "lesson's cluster": visit("#/lesson-cluster/selectors"),
  "own input": visit("#/"),
  apply: {
    isPossible: ({ page }) => button(page, "Apply fix 1").isVisible(),
    make: async (walk) => {
      const before = await editorText(walk.page);
      await applyFix(walk.page);
      await expect.poll(() => editorText(walk.page)).not.toBe(before);
      if (isOwn(walk)) {
        walk.texts.push(await editorText(walk.page));
        expect(ownText(walk).replaceAll("sdd", "ssd")).toBe(before.replaceAll("sdd", "ssd"));
      }
    },
  },
  undo: {
    isPossible: (walk) => (isOwn(walk) ? walk.texts.length > 1 : button(walk.page, "Undo").isVisible()),
    make: async (walk) => {
      await button(walk.page, "Undo").click();
      walk.texts = isOwn(walk) ? walk.texts.slice(0, -1) : walk.texts;
    },
  },
  back: {
    isPossible: ({ history }) => history.length > 1,
    make: ({ page, history }) => page.goBack().then(() => history.pop()),
  },
  reload: { isPossible: () => true, make: ({ page }) => page.reload() },
};

/** The moves that need an earlier one would otherwise be rare. */
const DRAWN = [...Object.keys(MOVES), "apply", "apply", "undo", "undo", "back", "own input"];

async function expectOwnInputWhole(walk: Walk): Promise<void> {
  await expectText(walk.page, ownText(walk));
  await expect(walk.page.locator(".files, .to-reopen").filter({ hasText: "dump.yaml" })).toHaveCount(
    walk.hasDump ? 1 : 0,
  );
}

for (let seed = FIRST_SEED; seed < END_SEED; seed += 1) {
  test(`the user's text is whole after walk ${seed}`, async ({ page, site }) => {
    const draw = random(seed);
    const walk: Walk = { page, url: site.url, texts: [stuck("mine")], hasDump: false, history: ["#/"], step: 0 };
    await page.goto(`${site.url}#/`);
    await paste(page, ownText(walk));
    await expect(verdict(page)).toBeVisible();
    while (walk.step < STEPS) {
      const name = DRAWN[draw(DRAWN.length)] ?? "";
      const move = MOVES[name];
      if (move && (await move.isPossible(walk))) {
        walk.step += 1;
        await test.step(`${walk.step}. ${name}`, async () => {
          await move.make(walk);
          await settle(walk);
          if (isOwn(walk)) {
            await expectOwnInputWhole(walk);
            await settle(walk);
          }
        });
      }
    }
    await page.getByRole("link", { name: "Diagnose", exact: true }).click();
    await expectOwnInputWhole(walk);
    await page.reload();
    await expectOwnInputWhole(walk);
  });
}
