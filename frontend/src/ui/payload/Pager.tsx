import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../format";
import styles from "./payload.module.css";

interface Props {
  /** From 0. */
  page: number;
  pages: number;
  onPage: (page: number) => void;
  /** What this page holds. */
  children: ReactNode;
}

export function Pager({ page, pages, onPage, children }: Props) {
  const turn = (label: string, icon: ReactNode, to: number) => {
    const isPossible = to !== page && to >= 0 && to < pages;
    return (
      <button
        type="button"
        className="button quiet small square"
        aria-label={label}
        title={label}
        aria-disabled={!isPossible}
        onClick={() => isPossible && onPage(to)}
      >
        {icon}
      </button>
    );
  };
  return (
    <div className={styles.pager}>
      {turn("First page", <ChevronFirst />, 0)}
      {turn("Previous page", <ChevronLeft />, page - 1)}
      <span className="numerals" aria-live="polite">
        Page {formatCount(page + 1)} of {formatCount(pages)}
      </span>
      {turn("Next page", <ChevronRight />, page + 1)}
      {turn("Last page", <ChevronLast />, pages - 1)}
      {children}
    </div>
  );
}
