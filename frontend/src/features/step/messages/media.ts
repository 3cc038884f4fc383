import type { Part } from "../../../api/types";

// SVG is left out: opened on its own, it can run script and fetch from other hosts.
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif"];
// Playlists are left out: they name other addresses.
const AUDIO_TYPES = ["wav", "x-wav", "wave", "mpeg", "mp3", "mp4", "aac", "ogg", "flac", "webm"].map(
  (name) => `audio/${name}`,
);

/** A data: address for an inline image that is safe to draw, or null. */
export function inlineImageSource({ mime_type, content }: Part): string | null {
  return dataAddress(mime_type, content, IMAGE_TYPES);
}

/** The same for audio. Recorders add the codec to the type, and the browser finds that by itself. */
export function inlineAudioSource({ mime_type, content }: Part): string | null {
  return dataAddress(typeof mime_type === "string" && mime_type.split(";")[0], content, AUDIO_TYPES);
}

function dataAddress(mimeType: unknown, content: unknown, safeTypes: string[]): string | null {
  if (typeof mimeType !== "string" || typeof content !== "string") return null;
  const type = mimeType.toLowerCase();
  if (!safeTypes.includes(type) || /[^\w+/=\s-]/.test(content)) return null;
  // Google's libraries write base64 in its URL-safe alphabet.
  return `data:${type};base64,${content.replaceAll("-", "+").replaceAll("_", "/")}`;
}
