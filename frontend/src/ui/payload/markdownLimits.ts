/** Past any of these the parser is slow, for it takes quadratic time over marks that never close. */
const MOST = { characters: 30_000, lines: 800, inlineMarks: 1200, cells: 2000 };
const DEEP_NESTING = /^(?:[ \t]{0,8}(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){12}|^[ \t]{64}|(?<!\S)\S{2000}/m;
const SYNTAX = /[*`|~]|\b_|\]\(|https?:\/\/|^[ \t]*(?:#{1,6} |>|[-+] |\d+[.)] |---)/m;
const JSON_START = /^\s*(?:\{\s*"|\[\s*[{["])/;

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** Whether the text has Markdown in it, and can be parsed at once. JSON has none, whatever its strings hold. */
export function isWorthRendering(text: string): boolean {
  return (
    text.length <= MOST.characters &&
    !JSON_START.test(text) &&
    count(text, /\n|\r(?!\n)/g) <= MOST.lines &&
    count(text, /[*_~[\]`<@]/g) <= MOST.inlineMarks &&
    count(text, /\|/g) <= MOST.cells &&
    !DEEP_NESTING.test(text) &&
    SYNTAX.test(text)
  );
}

/** The address in the form that a browser would go to, if it is one that may be linked. */
export function linkableAddress(address: string): string | null {
  try {
    const { protocol, href } = new URL(address);
    return ["http:", "https:", "mailto:"].includes(protocol) ? href : null;
  } catch {
    return null;
  }
}
