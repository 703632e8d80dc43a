// An edit can add or remove a cause. While the user types, the list of causes keeps its height and scrolls instead, so
// the answer below it stays where it is.

const HELD = "--held-causes";

export function holdCausesWhileTyping(): void {
  const { style } = document.documentElement;
  const release = (): void => void style.removeProperty(HELD);
  const hold = (event: KeyboardEvent): void => {
    const causes = document.querySelector<HTMLElement>(".causes");
    if (!causes) {
      release();
    } else if (event.target instanceof Element && event.target.closest(".editor")) {
      style.setProperty(HELD, `${String(causes.getBoundingClientRect().height)}px`);
    }
  };
  addEventListener("keydown", hold, true);
  for (const event of ["click", "paste", "drop", "hashchange"]) addEventListener(event, release, true);
}
