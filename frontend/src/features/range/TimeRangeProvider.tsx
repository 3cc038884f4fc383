import { type ReactNode, useEffect, useMemo, useState } from "react";
import { useLocation, useMatch, useNavigate } from "react-router";
import { paths } from "../../paths";
import { changedSearch, fixedChoice, NO_CHOICE, type RangeSettings, REFRESHES, readSettings } from "./address";
import { describeRange } from "./describeRange";
import { boundsOf, isChosen, presetOf, type RangeChoice, readChoice } from "./range";
import { type TimeRange, TimeRangeContext } from "./useTimeRange";

const STORAGE_KEY = "playhead.range";

export function TimeRangeProvider({ children }: { children: ReactNode }) {
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  const isOnDashboard = useMatch(paths.dashboard(":projectId")) !== null;
  const isOnList = useMatch(paths.conversations(":projectId")) !== null;
  const carried = useCarried(isOnDashboard || isOnList ? changedSearch("", readSettings(search)) : undefined);
  // The audit log's range is about other things, so it is neither carried there nor away.
  const isOnAudit = useMatch(paths.audit(":tenantId")) !== null;
  const inForce = isOnAudit ? search : carried;
  const { range, refresh, compare } = readSettings(inForce);
  const refreshMs = REFRESHES.find(({ name }) => name === refresh)?.ms;
  const now = useClock(`${pathname} ${range}`, refreshMs);

  const value = useMemo((): TimeRange => {
    // The window's own address, so that a change made just before this one is kept.
    const change = (changes: RangeSettings) =>
      void navigate({ search: changedSearch(location.search, changes), hash: location.hash });
    const choose = (next: RangeChoice) => change({ ...NO_CHOICE, ...next });
    const chosen = readChoice(inForce);
    const choice = isChosen(chosen) ? chosen : { range: isOnList || isOnAudit ? "all" : "24h" };
    return {
      ...boundsOf(choice, now),
      isRelative: presetOf(choice)?.ms !== undefined,
      label: describeRange(choice, now),
      setRange: (from, to) => choose(fixedChoice(from, to)),
      refreshMs,
      setRefresh: (name) => change({ refresh: name }),
      compare: Boolean(compare),
      setCompare: (isOn) => change({ compare: isOn ? "true" : undefined }),
      choice,
      choose,
      carried,
    };
  }, [carried, inForce, isOnList, isOnAudit, now, refreshMs, compare, navigate]);

  return <TimeRangeContext value={value}>{children}</TimeRangeContext>;
}

/** Pages with no range in their address get the tab's last. In a replay's, `from` and `to` are steps. */
function useCarried(inAddress: string | undefined): string {
  const [last, setLast] = useState(recallForTab);
  if (inAddress !== undefined && inAddress !== last) setLast(inAddress);
  useEffect(() => {
    try {
      sessionStorage.setItem(STORAGE_KEY, last);
    } catch {
      // Storage is blocked or full, so the range lasts only as long as the page.
    }
  }, [last]);
  return inAddress ?? last;
}

function recallForTab(): string {
  try {
    return sessionStorage.getItem(STORAGE_KEY) ?? "";
  } catch {
    return "";
  }
}

/** The time, read again for each `occasion` and each refresh. In between, charts hold still. */
function useClock(occasion: string, refreshMs: number | undefined): number {
  const [clock, setClock] = useState(() => ({ occasion, now: Date.now() }));
  if (clock.occasion !== occasion) setClock({ occasion, now: Date.now() });
  useEffect(() => {
    if (!refreshMs) return;
    const timer = setInterval(() => document.hidden || setClock({ occasion, now: Date.now() }), refreshMs);
    return () => clearInterval(timer);
  }, [occasion, refreshMs]);
  return clock.now;
}
