/** Characters that steer a terminal, reorder what follows or hide text. Tabs, line ends and joiners are not among them. */
export const CONTROLS = /(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

export function nameOfControl(control: string): string {
  if (control === "\u001b") return "‹ESC›";
  return `‹U+${(control.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}›`;
}

/** The text with each control character replaced by its name, which can be seen and does nothing. */
export function revealControls(text: string): string {
  return text.replace(CONTROLS, nameOfControl);
}
