import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../format";
import { IconButton } from "../IconButton";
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
  const leadingTo = (to: number) => ({ isOff: to === page || to < 0 || to >= pages, onClick: () => onPage(to) });
  return (
    <div className={styles.pager}>
      <IconButton Icon={ChevronFirst} label="First page" {...leadingTo(0)} />
      <IconButton Icon={ChevronLeft} label="Previous page" {...leadingTo(page - 1)} />
      <span className="numerals" aria-live="polite">
        Page {formatCount(page + 1)} of {formatCount(pages)}
      </span>
      <IconButton Icon={ChevronRight} label="Next page" {...leadingTo(page + 1)} />
      <IconButton Icon={ChevronLast} label="Last page" {...leadingTo(pages - 1)} />
      {children}
    </div>
  );
}
