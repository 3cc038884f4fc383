import { ChevronLeft, ChevronRight, Clock, History, type LucideIcon, RefreshCw, ZoomOut } from "lucide-react";
import { MenuChoice } from "../../ui/MenuChoice";
import { Popover } from "../../ui/Popover";
import { REFRESHES } from "./address";
import { RangeChoices } from "./RangeChoices";
import { earlier, later, wider } from "./range";
import styles from "./TimeRangePicker.module.css";
import { useTimeRange } from "./useTimeRange";

interface Props {
  withCompare?: boolean;
  /** Off for a page that is always live. */
  withRefresh?: boolean;
}

export function TimeRangePicker({ withCompare = false, withRefresh = true }: Props) {
  const { label, compare, setCompare } = useTimeRange();
  const trigger = (
    <>
      <Clock className="faint" />
      <span className="for-screen-readers">Time range: </span>
      {label}
    </>
  );
  return (
    <div className={styles.picker}>
      <div className={styles.joined}>
        <Move label="Earlier" Icon={ChevronLeft} move={earlier} />
        <Popover label="Time range" trigger={trigger} triggerClass="button numerals">
          {(close) => <RangeChoices onDone={close} />}
        </Popover>
        <Move label="Later" Icon={ChevronRight} move={later} />
        <Move label="Zoom out" Icon={ZoomOut} move={wider} />
      </div>
      {withCompare && (
        <button
          type="button"
          className={`button ${styles.toggle}`}
          title="Compare with the period before"
          aria-pressed={compare}
          onClick={() => setCompare(!compare)}
        >
          <History /> Compare
        </button>
      )}
      {withRefresh && <RefreshMenu />}
    </div>
  );
}

function Move({ label, Icon, move }: { label: string; Icon: LucideIcon; move: typeof earlier }) {
  const { choice, choose } = useTimeRange();
  function go() {
    const next = move(choice, Date.now());
    if (next) choose(next);
  }
  // Not `disabled`, which would drop the focus at the last step.
  const isStuck = !move(choice, Date.now());
  return (
    <button
      type="button"
      className="button square"
      aria-label={label}
      title={label}
      aria-disabled={isStuck}
      onClick={go}
    >
      <Icon />
    </button>
  );
}

function RefreshMenu() {
  const { refreshMs, setRefresh } = useTimeRange();
  const trigger = (
    <>
      <RefreshCw className="faint" />
      <span className="for-screen-readers">Auto-refresh: </span>
      {REFRESHES.find(({ ms }) => ms === refreshMs)?.name ?? "Off"}
    </>
  );
  return (
    <Popover label="Auto-refresh" trigger={trigger} triggerClass="button">
      {(close) => (
        <>
          <h2 className="menu-heading">Auto-refresh</h2>
          {[{ name: undefined, label: "Off", ms: undefined }, ...REFRESHES].map(({ name, label, ms }) => (
            <MenuChoice
              key={label}
              chosen={ms === refreshMs}
              onChoose={() => {
                setRefresh(name);
                close();
              }}
            >
              {label}
            </MenuChoice>
          ))}
        </>
      )}
    </Popover>
  );
}
