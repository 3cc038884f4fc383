import { CircleAlert } from "lucide-react";
import { useRef } from "react";
import { type Filters, isNarrowed, timeOf } from "../filters";
import { AddFilter } from "./AddFilter";
import styles from "./FilterBar.module.css";
import { FilterChip } from "./FilterChip";
import { attributeField } from "./fieldKinds";
import { OF_CONVERSATION, OF_STEP } from "./fields";

export function FilterBar({ filters, onChange }: { filters: Filters; onChange: (filters: Filters) => void }) {
  const bar = useRef<HTMLDivElement>(null);
  const change = (changes: Filters) => onChange({ ...filters, ...changes });
  const errorsOnly = filters.status === "error";
  const attributes = filters.attribute?.map((pair, _, all) => attributeField(all, pair)) ?? [];
  const inUse = [...OF_CONVERSATION, ...OF_STEP, ...attributes].filter((field) => field.describe(filters));

  function clearTo(rest: Filters) {
    // The button that was pressed is about to go, and the focus would be lost with it.
    bar.current?.querySelector("button")?.focus();
    onChange(rest);
  }

  return (
    <div ref={bar} className={styles.bar}>
      <AddFilter filters={filters} onChange={change} />
      <div className={styles.chip} data-active={errorsOnly}>
        <button
          type="button"
          className={styles.trigger}
          aria-pressed={errorsOnly}
          onClick={() => change({ status: errorsOnly ? undefined : "error" })}
        >
          <CircleAlert /> Errors only
        </button>
      </div>
      {inUse.map((field) => (
        <FilterChip
          key={`${field.label} ${attributes.indexOf(field)}`}
          label={field.label}
          Icon={field.Icon}
          value={field.describe(filters)}
          onClear={() => clearTo({ ...filters, ...field.cleared })}
        >
          {(close) =>
            field.edit(filters, (changes) => {
              close();
              change(changes);
            })
          }
        </FilterChip>
      ))}
      {isNarrowed(filters) && (
        <button type="button" className="button quiet" onClick={() => clearTo(timeOf(filters))}>
          Clear filters
        </button>
      )}
    </div>
  );
}
