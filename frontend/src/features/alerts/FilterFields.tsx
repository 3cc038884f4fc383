import { useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { type AlertFilters, knownLabelsQuery } from "../../api/alerts";
import styles from "../../ui/FormDialog.module.css";
import { codeInWords } from "../../ui/format";
import { KINDS, lookOf } from "../../ui/kinds";
import { useProject } from "../shell/useProject";
import { TEXT_LABELS } from "./words";

interface Props {
  filters: AlertFilters;
  offersTurns: boolean;
  onChange: (filters: AlertFilters) => void;
}

export function FilterFields({ filters, offersTurns, onChange }: Props) {
  const known = useQuery(knownLabelsQuery(useProject().project.id)).data;
  const id = useId();

  function choose(subject: string) {
    onChange({ ...filters, turns: subject === "turns" || undefined, kind: KINDS.find((kind) => kind === subject) });
  }

  function type(label: (typeof TEXT_LABELS)[number], text: string) {
    onChange({ ...filters, [label]: text || undefined });
  }

  return (
    <div className={styles.fields}>
      <label className="field">
        Watch
        <select
          className="input"
          value={filters.turns ? "turns" : (filters.kind ?? "")}
          onChange={({ target }) => choose(target.value)}
        >
          {offersTurns && <option value="turns">Whole turns</option>}
          <option value="">All steps</option>
          {KINDS.map((kind) => (
            <option key={kind} value={kind}>
              {lookOf(kind).label}
            </option>
          ))}
        </select>
      </label>
      {TEXT_LABELS.map((label) => (
        <div key={label}>
          <label className="field">
            {label === "name" ? "Step name" : codeInWords(label)}
            <input
              className="input"
              list={`${id}-${label}`}
              placeholder={filters[label] === "" ? "None" : "Any"}
              spellCheck={false}
              value={filters[label] ?? ""}
              onChange={({ target }) => type(label, target.value)}
            />
          </label>
          <datalist id={`${id}-${label}`}>
            {known?.[label]?.map((value) => (
              <option key={value} value={value} />
            ))}
          </datalist>
        </div>
      ))}
    </div>
  );
}
