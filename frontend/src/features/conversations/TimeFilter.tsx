import { Clock } from "lucide-react";
import type { SubmitEvent } from "react";
import { formatMinute } from "../../ui/format";
import { MenuChoice } from "../../ui/MenuChoice";
import { fromLocalInput, toLocalInput } from "../range/localTime";
import { PRESETS as RANGES, presetOf as rangeOf } from "../range/range";
import styles from "./FilterBar.module.css";
import { FilterChip } from "./FilterChip";
import type { Filters } from "./filters";

const ALL_TIME: Filters = { range: undefined, from: undefined, to: undefined };

export function TimeFilter({ filters, onChange }: { filters: Filters; onChange: (changes: Filters) => void }) {
  return (
    <FilterChip label="Time" Icon={Clock} value={describe(filters)} onClear={() => onChange(ALL_TIME)}>
      {(close) => (
        <TimeChoices
          filters={filters}
          onChoose={(chosen) => {
            onChange({ ...ALL_TIME, ...chosen });
            close();
          }}
        />
      )}
    </FilterChip>
  );
}

function TimeChoices({ filters, onChoose }: { filters: Filters; onChoose: (chosen: Filters) => void }) {
  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    onChoose({ from: fromLocalInput(String(form.get("from"))), to: fromLocalInput(String(form.get("to"))) });
  }

  return (
    <>
      <div className="menu-section">
        {RANGES.map(({ name, label }) => (
          <MenuChoice key={name} chosen={name === filters.range} onChoose={() => onChoose({ range: name })}>
            {label}
          </MenuChoice>
        ))}
      </div>
      <div className="menu-section">
        <form className={styles.form} onSubmit={submit}>
          <label className="field">
            From
            <input className="input" type="datetime-local" name="from" defaultValue={toLocalInput(filters.from)} />
          </label>
          <label className="field">
            To
            <input className="input" type="datetime-local" name="to" defaultValue={toLocalInput(filters.to)} />
          </label>
          <p>In your time zone.</p>
          <button type="submit" className="button primary">
            Apply
          </button>
        </form>
      </div>
    </>
  );
}

function describe(filters: Filters): string | undefined {
  const [from, to] = [filters.from, filters.to].map((time) => (time && toLocalInput(time) ? formatMinute(time) : time));
  const between = from && to ? `${from} – ${to}` : (from && `From ${from}`) || (to && `Before ${to}`);
  return rangeOf(filters)?.label ?? between;
}
