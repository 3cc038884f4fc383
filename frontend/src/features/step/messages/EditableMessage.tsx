import { ChevronDown, ChevronRight, Trash2 } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../../../ui/IconButton";
import { revealControls } from "../../../ui/payload/controls";
import { asText } from "../../../ui/payload/json";
import styles from "./editing.module.css";
import { JsonArea } from "./JsonArea";
import rows from "./messages.module.css";
import type { Passage, Path, RequestMessage } from "./requestMessages";

const PREVIEW_CHARACTERS = 200;

interface Props {
  message: RequestMessage;
  number: number;
  startsOpen: boolean;
  onChange: (path: Path, value: unknown) => void;
  onRemove: () => void;
}

export function EditableMessage({ message: { role, passages }, number, startsOpen, onChange, onRemove }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <li className={`${rows.message} ${styles.message}`} data-role={role}>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span className={rows.role}>{revealControls(role)}</span>
        <span className="one-line">
          {isOpen ? "" : revealControls(passages.slice(0, 3).map(previewOf).join(" · "))}
        </span>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
      </button>
      {isOpen && (
        <div className={styles.passages}>
          {passages.map((passage) => (
            <PassageField key={passage.path.slice(2).join()} passage={passage} number={number} onChange={onChange} />
          ))}
        </div>
      )}
      <span className={styles.remove}>
        <IconButton Icon={Trash2} label={`Remove message ${number}`} onClick={onRemove} />
      </span>
    </li>
  );
}

function previewOf({ label, value }: Passage): string {
  const isNamed = value === undefined || label.startsWith("Calls ");
  return (isNamed ? label : asText(value)).slice(0, PREVIEW_CHARACTERS);
}

function PassageField({ passage, number, onChange }: { passage: Passage } & Pick<Props, "number" | "onChange">) {
  const { path, label, value, isCode } = passage;
  const name = `Message ${number}: ${label}`;
  if (value === undefined) return <p className={styles.label}>{revealControls(label)}, kept as it is</p>;
  return (
    <div>
      {label.startsWith("Calls ") && <p className={styles.label}>{revealControls(label)}</p>}
      {typeof value === "string" ? (
        <textarea
          className={`input ${styles.area}`}
          data-code={isCode || undefined}
          aria-label={name}
          dir="auto"
          spellCheck={false}
          value={value}
          onChange={({ target }) => onChange(path, target.value)}
        />
      ) : (
        <JsonArea label={name} value={value} onChange={(edited) => onChange(path, edited)} />
      )}
    </div>
  );
}
