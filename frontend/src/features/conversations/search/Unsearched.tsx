import type { ReactNode } from "react";
import { Notice } from "../../../ui/Notice";
import { describeUnsearched, type PageOfSearch } from "./unsearchedWords";

/** Says that a search's results may be incomplete, and why. Nothing if it could read everything. */
export function Unsearched({
  pages,
  banner,
  children,
}: {
  pages: PageOfSearch[];
  banner?: boolean;
  children: ReactNode;
}) {
  const sentences = describeUnsearched(pages);
  if (sentences.length === 0) return null;
  return (
    <Notice tone="warning" role="status" banner={banner}>
      <strong>Some matches may be missing.</strong> {sentences.join(" ")} {children}
    </Notice>
  );
}
