export interface Token {
  type: "plain" | "comment" | "name" | "string" | "number" | "literal";
  text: string;
  start: number;
}

/** Beyond this, colour would cost more elements than a page draws quickly. */
const LONGEST = 50_000;

const TOKENS =
  /(?<comment>#.*)|(?<string>"(?:[^"\\\n]|\\.)*"?)|(?<literal>@[\w.]+|\b(?:true|false|null|import|def|return|with|export)\b)|(?<number>-?\b\d[\d.e+-]*)/g;

/** Enough of a lexer for JSON and for our own snippets. The tokens always add up to the text. */
export function highlight(text: string): Token[] {
  const tokens: Token[] = [];
  let done = 0;
  for (const { 0: found, index, groups = {} } of text.length > LONGEST ? [] : text.matchAll(TOKENS)) {
    if (index > done) tokens.push({ type: "plain", text: text.slice(done, index), start: done });
    done = index + found.length;
    const type = Object.keys(groups).find((name) => groups[name] !== undefined) as Token["type"];
    tokens.push({ type: type === "string" && text[done] === ":" ? "name" : type, text: found, start: index });
  }
  return [...tokens, { type: "plain", text: text.slice(done), start: done }];
}
