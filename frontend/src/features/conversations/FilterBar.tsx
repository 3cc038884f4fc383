import { CircleAlert, Fingerprint, Hash, Shapes, TextCursorInput, Timer, User } from "lucide-react";
import { may } from "../../api/roles";
import type { Project } from "../../api/types";
import { formatDuration } from "../../ui/format";
import { KindIcon } from "../../ui/KindIcon";
import { KINDS, lookOf } from "../../ui/kinds";
import { MenuChoice } from "../../ui/MenuChoice";
import { ScoreFilter, TagFilter } from "./AnnotationFilters";
import styles from "./FilterBar.module.css";
import { FilterChip } from "./FilterChip";
import type { FilterName, Filters } from "./filters";
import { TextFilter } from "./TextFilter";
import { TimeFilter } from "./TimeFilter";

interface Props {
  project: Project;
  filters: Filters;
  onChange: (filters: Filters) => void;
}

export function FilterBar({ project, filters, onChange }: Props) {
  const change = (changes: Filters) => onChange({ ...filters, ...changes });
  const bind = (name: FilterName) => ({
    value: filters[name],
    onChange: (value?: string) => change({ [name]: value }),
  });
  const errorsOnly = filters.status === "error";
  return (
    <search className={styles.bar} aria-label="Filters">
      <TimeFilter filters={filters} onChange={change} />
      {may("readPayloads", project) && (
        <>
          <TextFilter label="End user" Icon={User} hint="The whole id, as your agent sent it." {...bind("user_id")} />
          <TextFilter
            label="Conversation id"
            Icon={Hash}
            hint="The whole id, as your agent sent it."
            {...bind("external_id")}
          />
          <TagFilter filters={filters} onChange={change} />
          <ScoreFilter filters={filters} onChange={change} />
        </>
      )}
      <TextFilter
        label="Trace id"
        Icon={Fingerprint}
        hint="The 32 hex digits of one of its turns."
        input={{ pattern: "[0-9a-fA-F]{32}" }}
        {...bind("trace_id")}
      />
      <KindFilter {...bind("kind")} />
      <TextFilter
        label="Step name"
        Icon={TextCursorInput}
        hint="The whole name of one of its steps."
        {...bind("name")}
      />
      <TextFilter
        label="Minimum duration"
        Icon={Timer}
        hint="Of one step, in milliseconds."
        input={{ type: "number", min: 0, step: "any" }}
        describe={(ms) => (Number(ms) >= 0 ? formatDuration(Number(ms)) : ms)}
        {...bind("min_duration_ms")}
      />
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
      {Object.keys(filters).length > 0 && (
        <button type="button" className="button quiet" onClick={() => onChange({})}>
          Clear filters
        </button>
      )}
    </search>
  );
}

function KindFilter({ value, onChange }: { value: string | undefined; onChange: (kind?: string) => void }) {
  const chosen = KINDS.find((kind) => kind === value);
  return (
    <FilterChip label="Kind" Icon={Shapes} value={chosen ? lookOf(chosen).label : value} onClear={() => onChange()}>
      {(close) =>
        KINDS.map((kind) => (
          <MenuChoice
            key={kind}
            chosen={kind === chosen}
            onChoose={() => {
              onChange(kind);
              close();
            }}
          >
            <KindIcon kind={kind} /> {lookOf(kind).label}
          </MenuChoice>
        ))
      }
    </FilterChip>
  );
}
