import { ChevronRight, List, TriangleAlert, X, ZoomIn } from "lucide-react";
import { useEffect, useRef } from "react";
import { Link } from "react-router";
import type { Departure, Selection } from "../../../api/metrics";
import { may } from "../../../api/roles";
import { paths } from "../../../paths";
import { formatStretch } from "../../../ui/charts/timeAxis";
import { useShortcuts } from "../../../ui/useShortcuts";
import { filtersAddress } from "../../conversations/filters";
import { useTimeRange } from "../../range";
import { useProject } from "../../shell/useProject";
import {
  conditionsOf,
  departureSelection,
  departuresWithin,
  holds,
  labelText,
  selectedStretch,
  whatHappened,
  widened,
} from "../selection";
import { useView } from "../useView";
import styles from "./DrillDown.module.css";
import { Explain } from "./Explain";
import { Matches } from "./Matches";

const MOST_DEPARTURES = 2;

/** Takes the focus, and hands it back to where the selection was made. */
function useBorrowedFocus() {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    const lender = document.activeElement;
    panel.current?.focus();
    return () => {
      const isLost = document.activeElement === document.body;
      if (isLost && lender instanceof HTMLElement) lender.focus({ preventScroll: true });
    };
  }, []);
  return panel;
}

export function DrillDown({ selection, departures }: { selection: Selection; departures: Departure[] }) {
  const { project } = useProject();
  const { labels, factored, change } = useView();
  const { setRange } = useTimeRange();
  const panel = useBorrowedFocus();
  const stretch = selectedStretch(selection);
  const close = () => change({ selection: undefined });
  useShortcuts({ Escape: close });

  function remove(filter: Selection) {
    panel.current?.focus();
    change({ selection: widened(selection, filter), factored });
  }

  return (
    <aside ref={panel} className={styles.panel} aria-label="Drill down" tabIndex={-1}>
      <header>
        <div className={styles.title}>
          <h2 className="numerals">{stretch ? formatStretch(stretch) : "Selection"}</h2>
          <button
            type="button"
            className="button small quiet square"
            aria-label="Close"
            title="Close (Esc)"
            onClick={close}
          >
            <X />
          </button>
        </div>
        <ul className={styles.chips} aria-label="Conditions">
          {conditionsOf(selection).map(({ title, text, filter }) => (
            <li key={title + text} title={text}>
              {title} <strong className="one-line">{text}</strong>
              {!holds(labels, filter) && (
                <button type="button" aria-label={`Remove ${title} ${text}`} onClick={() => remove(filter)}>
                  <X />
                </button>
              )}
            </li>
          ))}
        </ul>
        <div className={styles.actions}>
          {stretch && (
            <button type="button" className="button small" onClick={() => setRange(stretch.from, stretch.to)}>
              <ZoomIn /> Zoom to this stretch
            </button>
          )}
          <Link
            className="button small"
            to={{ pathname: paths.conversations(project.id), ...filtersAddress(selection) }}
          >
            <List /> Open in the list
          </Link>
        </div>
      </header>
      <div className={styles.scroller}>
        {departuresWithin(selection, departures)
          .slice(0, MOST_DEPARTURES)
          .map((one) => (
            <button
              key={`${one.metric} ${one.kind} ${one.name}`}
              type="button"
              className={styles.departure}
              onClick={() => change({ selection: departureSelection(one) })}
            >
              <TriangleAlert />
              <span className="one-line">
                At this time, <strong>{labelText("name", one.name)}</strong> {whatHappened(one)}
              </span>
              <ChevronRight />
            </button>
          ))}
        {may("read_payloads", project) && <Explain selection={selection} departures={departures} />}
        <Matches selection={selection} />
      </div>
    </aside>
  );
}
