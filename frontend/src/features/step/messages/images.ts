import type { Part } from "../../../api/types";

// SVG is left out: opened on its own, it can run script and fetch from other hosts.
const SAFE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif"];

/** A data: address for an inline image that is safe to draw, or null. */
export function inlineImageSource({ mime_type, content }: Part): string | null {
  if (typeof mime_type !== "string" || typeof content !== "string") return null;
  const type = mime_type.toLowerCase();
  if (!SAFE_TYPES.includes(type) || /[^\w+/=\s-]/.test(content)) return null;
  // Google's libraries write base64 in its URL-safe alphabet.
  return `data:${type};base64,${content.replaceAll("-", "+").replaceAll("_", "/")}`;
}
