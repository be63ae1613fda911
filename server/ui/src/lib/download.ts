/** Has the browser save what is at an address. */
export function save(href: string, name = "") {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** Hands content to the browser as a file. */
export function download(name: string, type: string, content: BlobPart) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  save(href, name);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
