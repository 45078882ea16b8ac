// Hands a download to the browser.

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function saveAs(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10 * 60_000); // Safari reads it only once the visitor has agreed
}

/**
 * @param {Blob} blob
 * @param {Headers} headers of the reply that it came in
 */
export function saveFile(blob, headers) {
  const name = headers.get("Content-Disposition")?.match(/filename="(.*)"/)?.[1] ?? "";
  saveAs(new Blob([blob], { type: headers.get("Content-Type") ?? "" }), name);
}
