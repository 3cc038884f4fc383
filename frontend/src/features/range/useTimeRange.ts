import { createContext, useContext } from "react";
import type { Moment } from "./address";
import type { Bounds, RangeChoice } from "./range";

export interface TimeRange extends Bounds {
  isRelative: boolean;
  label: string;
  setRange: (from: Moment | undefined, to: Moment | undefined) => void;
  /** Undefined while auto-refresh is off. */
  refreshMs: number | undefined;
  setRefresh: (name: string | undefined) => void;
  compare: boolean;
  setCompare: (compare: boolean) => void;
  /** The range as chosen, or the page's default. */
  choice: RangeChoice;
  choose: (choice: RangeChoice) => void;
  /** The query string that takes the range to another page. */
  carried: string;
}

export const TimeRangeContext = createContext<TimeRange | null>(null);

export function useTimeRange(): TimeRange {
  const range = useContext(TimeRangeContext);
  if (!range) throw new Error("The time range is known only within the shell.");
  return range;
}
