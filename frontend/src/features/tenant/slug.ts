export const MAX_SLUG_LENGTH = 50;

/** Empty for a name with no Latin letters or digits, whose slug must then be typed. */
export function slugOf(name: string): string {
  const words =
    name
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, MAX_SLUG_LENGTH).replace(/-$/, "");
}
