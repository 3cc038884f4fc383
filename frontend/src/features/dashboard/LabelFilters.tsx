import { Cpu, GitCommitHorizontal, Globe, Server, Shapes, Type, X } from "lucide-react";
import { useRef, useState } from "react";
import type { Dashboard, Label } from "../../api/metrics";
import { codeInWords } from "../../ui/format";
import { MenuChoice } from "../../ui/MenuChoice";
import { Popover } from "../../ui/Popover";
import chips from "../conversations/filtering/FilterBar.module.css";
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
  return (
    <div className={styles.filters}>
      {LABELS.map((label) => (
        <LabelFilter key={label} label={label} values={choices?.[label] ?? []} />
      ))}
    </div>
  );
}

function LabelFilter({ label, values }: { label: Label; values: string[] }) {
  const { labels, filter } = useView();
  const chip = useRef<HTMLDivElement>(null);
  const [chosen, Icon] = [labels[label], ICONS[label]];
  const isActive = chosen !== undefined;

  function clear() {
    // The button that was pressed is about to go, and the focus would be lost with it.
    chip.current?.querySelector("button")?.focus();
    filter({ [label]: undefined });
  }

  const trigger = (
    <>
      <Icon /> {codeInWords(label)} {isActive && <strong className="one-line">{labelText(label, chosen)}</strong>}
    </>
  );
  return (
    <div ref={chip} className={chips.chip} data-active={isActive || undefined}>
      <Popover label={`Filter by ${label}`} trigger={trigger} triggerClass={chips.trigger}>
        {(close) => (
          <Choices
            label={label}
            values={values}
            chosen={chosen}
            onChoose={(value) => {
              close();
              filter({ [label]: value });
            }}
          />
        )}
      </Popover>
      {isActive && (
        <button type="button" className={chips.clear} aria-label={`Clear ${label}`} onClick={clear}>
          <X />
        </button>
      )}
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
