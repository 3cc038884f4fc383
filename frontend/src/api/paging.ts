export const LARGEST_PAGE = 1000;

export type Cursor = string | undefined;

interface Page<Item> {
  results: Item[];
  next: string | null;
}

/** Only the cursor is taken from `next`: behind a proxy, its scheme and host may not be the browser's. */
export function nextCursor({ next }: Page<unknown>): Cursor {
  return next === null ? undefined : (new URL(next).searchParams.get("cursor") ?? undefined);
}

/** The options of an infinite query that follows `next`. */
export const BY_CURSOR = { initialPageParam: undefined as Cursor, getNextPageParam: nextCursor };

export async function everyPage<Item>(
  fetchPage: (query: { cursor: Cursor; limit: number }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: Cursor;
  do {
    const page = await fetchPage({ cursor, limit: LARGEST_PAGE });
    items.push(...page.results);
    cursor = nextCursor(page);
  } while (cursor !== undefined);
  return items;
}

/** Each item once. One that moves while the pages are being read can be on two of them. */
export function itemsOf<Item extends { id: string }>(pages: Page<Item>[]): Item[] {
  return [...new Map(pages.flatMap((page) => page.results).map((item) => [item.id, item])).values()];
}
