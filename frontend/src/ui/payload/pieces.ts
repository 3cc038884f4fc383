/** The nearest place at or before `at` that does not split a character in two. */
export function wholeCharacter(text: string, at: number): number {
  return at > 0 && (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

export function startOf(text: string, length: number): string {
  return text.slice(0, wholeCharacter(text, length));
}

/** Where each page of a long text starts, and where the last one ends. A page ends with a line if one is near. */
export function pageBounds(text: string, pageLength: number): number[] {
  const bounds = [0];
  const slack = Math.floor(pageLength / 20);
  for (let end = pageLength; end < text.length; end += pageLength) {
    const lineEnd = text.slice(end - slack, end).lastIndexOf("\n");
    bounds.push(lineEnd < 0 ? wholeCharacter(text, end) : end - slack + lineEnd + 1);
  }
  return [...bounds, text.length];
}
