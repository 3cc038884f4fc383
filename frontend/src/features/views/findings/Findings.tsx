import { useQuery } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { CircleCheck } from "lucide-react";
import { useCallback, useMemo, useRef } from "react";
import { type Finding, findingsQuery } from "../../../api/findings";
import { plural } from "../../../ui/format";
import { Notice } from "../../../ui/Notice";
import { Loading, Placeholder } from "../../../ui/Placeholder";
import { RequestFailed } from "../../../ui/RequestFailed";
import { useReveal } from "../../../ui/useReveal";
import { useStandingError } from "../../../ui/useStandingError";
import type { ViewProps } from "../ViewProps";
import { FindingCard } from "./FindingCard";
import styles from "./Findings.module.css";
import { linkFindings } from "./linked";
import { RULES } from "./rules";

const USUAL_HEIGHT = 130;

export default function Findings(props: ViewProps) {
  const { data, error, refetch } = useQuery(findingsQuery(props.conversation));
  const failure = useStandingError(error);
  if (!data) return failure ? <RequestFailed error={failure} what="The findings" onRetry={refetch} /> : <Loading />;
  return (
    <>
      {!data.is_complete && (
        <Notice tone="warning" banner>
          This conversation could not be checked whole: {plural(data.steps_read, "step")} were read, and the rest may
          hold more.
        </Notice>
      )}
      {data.results.length > 0 ? <Cards findings={data.results} {...props} /> : <NothingFound read={data.steps_read} />}
    </>
  );
}

function Cards({ findings, outline, current, onSelect }: ViewProps & { findings: Finding[] }) {
  const frame = useRef<HTMLElement>(null);
  const all = useMemo(() => linkFindings(findings, outline), [findings, outline]);
  const virtual = useVirtualizer({
    count: all.length,
    getScrollElement: () => frame.current,
    getItemKey: useCallback((at: number) => all[at]?.key ?? at, [all]),
    estimateSize: () => USUAL_HEIGHT,
    overscan: 1,
    paddingStart: 12,
    paddingEnd: 4,
  });
  const involves = (at: number) => current !== undefined && all[at]?.steps.includes(current);

  useReveal(current?.id, () => {
    const { startIndex = 0, endIndex = 0 } = virtual.range ?? {};
    const involved = [...all.keys()].filter(involves);
    const nearest = involved.find((at) => at >= startIndex && at <= endIndex) ?? involved[0];
    const isTall = (virtual.measurementsCache[nearest ?? 0]?.size ?? 0) > (frame.current?.clientHeight ?? 0);
    const isInView = nearest !== undefined && nearest >= startIndex && nearest <= endIndex;
    if (nearest !== undefined && !(isTall && isInView)) virtual.scrollToIndex(nearest);
  });

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it must take the focus to be scrolled by keyboard
    <section ref={frame} className={styles.findings} aria-label="Findings" tabIndex={0}>
      <div className={styles.cards} style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ key, index, start }) => {
          const linked = all[index];
          if (!linked) return null;
          return (
            <div
              key={key}
              ref={virtual.measureElement}
              data-index={index}
              className={styles.place}
              style={{ top: start }}
            >
              <FindingCard
                linked={linked}
                current={involves(index) ? current : undefined}
                reached={linked.steps.findLastIndex((step) => step.index <= (current?.index ?? Infinity)) + 1}
                onSelect={onSelect}
              />
            </div>
          );
        })}
      </div>
    </section>
  );
}

function NothingFound({ read }: { read: number }) {
  const rules = (
    <ul className={styles.rules}>
      {Object.entries(RULES).map(([code, { Icon, looksFor }]) => (
        <li key={code}>
          <Icon /> {looksFor}
        </li>
      ))}
    </ul>
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it must take the focus to be scrolled by keyboard
    <section className={styles.nothing} aria-label="Findings" tabIndex={0}>
      <Placeholder Icon={CircleCheck} title="No findings" action={rules}>
        Playhead checked {plural(read, "step")} for each of these. Most of the checks need recorded content.
      </Placeholder>
    </section>
  );
}
