import { Cpu, GitCommitHorizontal, Globe, Server, Shapes, Type } from "lucide-react";
import { useState } from "react";
import type { Dashboard, Label } from "../../api/metrics";
import { codeInWords } from "../../ui/format";
import { MenuChoice } from "../../ui/MenuChoice";
import { FilterChip } from "../conversations/FilterChip";
import { LABELS } from "./address";
import styles from "./DashboardPage.module.css";
import { labelText } from "./selection";
import { useView } from "./useView";

const ICONS = {
  kind: Shapes,
  name: Type,
  model: Cpu,
  service: Server,
  environment: Globe,
  release: GitCommitHorizontal,
};
const FEW = 10;

export function LabelFilters({ choices }: { choices: Dashboard["labels"] | undefined }) {
  const { labels, filter } = useView();
  return (
    <div className={styles.filters}>
      {LABELS.map((label) => (
        <FilterChip
          key={label}
          label={codeInWords(label)}
          Icon={ICONS[label]}
          value={labels[label] === undefined ? undefined : labelText(label, labels[label])}
          onClear={() => filter({ [label]: undefined })}
        >
          {(close) => (
            <Choices
              label={label}
              values={choices?.[label] ?? []}
              chosen={labels[label]}
              onChoose={(value) => {
                close();
                filter({ [label]: value });
              }}
            />
          )}
        </FilterChip>
      ))}
    </div>
  );
}

interface ChoicesProps {
  label: Label;
  values: string[];
  chosen: string | undefined;
  onChoose: (value: string | undefined) => void;
}

function Choices({ label, values, chosen, onChoose }: ChoicesProps) {
  const [typed, setTyped] = useState("");
  const found = values.filter((value) => labelText(label, value).toLowerCase().includes(typed.toLowerCase()));
  // Only the busiest are offered, so any other can be typed out.
  const offered = typed && label !== "kind" && !found.includes(typed) ? [...found, typed] : found;
  return (
    <>
      {values.length > FEW && (
        <input
          className="input"
          aria-label={`Find a ${label}`}
          placeholder="Find…"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      <MenuChoice chosen={chosen === undefined} onChoose={() => onChoose(undefined)}>
        Any {label}
      </MenuChoice>
      {offered.map((value) => (
        <MenuChoice key={value} chosen={value === chosen} onChoose={() => onChoose(value)}>
          <span className="one-line">{labelText(label, value)}</span>
        </MenuChoice>
      ))}
      {values.length === 0 && <p className="menu-heading">No step in this range has one.</p>}
    </>
  );
}
