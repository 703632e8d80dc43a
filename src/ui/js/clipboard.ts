// Copies a text that may not be known yet, on any host.

/** A page on plain HTTP has no clipboard API, and only this older way. */
function copyByCommand(text: string): void {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("copy", fill, true);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill, true);
  if (!isCopied) {
    throw new Error("The browser refused to copy.");
  }
}

/** Call it within the click: a browser grants the clipboard then, and waits for the text. */
export async function copy(text: Promise<string>): Promise<void> {
  if (!(navigator.clipboard as Clipboard | undefined)) {
    copyByCommand(await text);
  } else if (typeof ClipboardItem === "function") {
    const blob = text.then((known) => new Blob([known], { type: "text/plain" }));
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
  } else {
    await navigator.clipboard.writeText(await text);
  }
}
