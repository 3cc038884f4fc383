/** A hidden tab paints nothing. */
const LONGEST_WAIT_MS = 300;

/** Resolves when the browser has painted what is on the page now. */
export function nextPaint(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, LONGEST_WAIT_MS);
  });
}
