interface Node {
  type: string;
  value?: string;
  align?: unknown[] | null;
  lang?: string | null;
  meta?: string | null;
  data?: { hName: string };
  children?: Node[];
}

/** Syntax that would hide or alter what was written. Switched off, it stays as text. */
const HIDING_SYNTAX = [
  "htmlFlow",
  "htmlText",
  "definition",
  "gfmFootnoteDefinition",
  "characterReference",
  "codeIndented",
  "setextUnderline",
];

/** A remark plugin that keeps what Markdown usually drops: HTML, definitions, single newlines and surplus cells. */
export function keepEverything(this: { data: () => object }) {
  const data: { micromarkExtensions?: unknown[] } = this.data();
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), { disable: { null: HIDING_SYNTAX } }];
  return keepWithin;
}

function keepWithin(node: Node): void {
  if (!node.children) return;
  // Without a list of columns, every row keeps the cells that it has.
  if (node.children.some((row) => node.align && row.children?.length !== node.align.length)) node.align = null;
  node.children.forEach(keepWithin);
  node.children = node.children.flatMap((child) => {
    if (child.type === "code" && child.lang) return [captionOf(child), child];
    if (child.type !== "text" || !child.value) return [child];
    return child.value
      .split(/\r?\n/)
      .flatMap((value): Node[] => [{ type: "break" }, { type: "text", value }])
      .slice(1);
  });
}

function captionOf({ lang, meta }: Node): Node {
  const children = [{ type: "text", value: [lang, meta].join(" ").trim() }];
  return { type: "paragraph", data: { hName: "small" }, children };
}
