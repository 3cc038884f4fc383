import type { Path } from "react-router";

const KEY = "playhead.return";

/** Kept in the tab during a visit to the provider. A fragment may hold an id or a secret, and so is never sent. */
export function rememberAddress({ pathname, search, hash }: Path): void {
  // A second try, after a refusal, should still end where the first would have.
  if (pathname !== "/login") withStorage((storage) => storage.setItem(KEY, pathname + search + hash));
}

export function rememberedAddress(): string {
  return ownPath(withStorage((storage) => storage.getItem(KEY)) ?? "/");
}

export function forgetAddress(): void {
  withStorage((storage) => storage.removeItem(KEY));
}

/** Browsers read //host and /\host as another site, and drop tabs and line breaks first. */
export function ownPath(address: string): string {
  return /^\/(?![/\\])\S*$/.test(address) ? address : "/";
}

function withStorage<Found>(act: (storage: Storage) => Found): Found | undefined {
  try {
    return act(sessionStorage);
  } catch {
    // The browser forbids storage, and signing in ends at the home page.
    return undefined;
  }
}
