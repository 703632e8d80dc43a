// The page of `index.html`, which takes a paste before any WebAssembly has arrived.

import { PASTE, attempt, isEmbedded } from "./kept";

/** Holds the text over a reload that comes before the app does. */
const DRAFT = "podfit.1.draft";

function storedText(): string {
  return attempt(() => (JSON.parse(sessionStorage.getItem(PASTE) ?? "") as { text?: string }).text) ?? "";
}

export class Landing {
  private readonly page = document.getElementById("landing");
  private readonly box = this.page?.querySelector("textarea") ?? document.createElement("textarea");
  private readonly stored = storedText();

  constructor() {
    const { box } = this;
    const keepDraft = (): void => attempt(() => sessionStorage.setItem(DRAFT, box.value));
    if (isEmbedded) {
      this.page?.classList.add("elsewhere");
      return;
    }
    // What was pasted even before this script ran joins the tab's text, which the user has not seen yet.
    const known = attempt(() => sessionStorage.getItem(DRAFT)) ?? this.stored;
    if (box.value) {
      box.value = known ? `${known.trimEnd()}\n---\n${box.value}` : box.value;
      keepDraft();
    } else {
      box.value = known;
      this.page?.classList.toggle("elsewhere", /^#\/./.test(location.hash));
    }
    box.addEventListener("input", keepDraft);
  }

  /** Makes way for the app, and hands over the text if the user changed it. */
  close(passFocus: () => void): string | undefined {
    if (document.activeElement === this.box) {
      passFocus();
    }
    this.page?.remove();
    if (isEmbedded) {
      return undefined;
    }
    attempt(() => sessionStorage.removeItem(DRAFT));
    return this.box.value === this.stored ? undefined : this.box.value;
  }
}
