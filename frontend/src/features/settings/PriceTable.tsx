import { Plus, Trash2 } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { newRow, type PriceRow, RATES, type Rate } from "./draft";
import styles from "./GeneralPage.module.css";

const COLUMNS = Object.entries(RATES) as [Rate, string][];
const REQUIRED: Rate[] = ["input", "output"];

interface Props {
  rows: PriceRow[];
  readOnly: boolean;
  onChange: (rows: PriceRow[]) => void;
}

export function PriceTable({ rows, readOnly, onChange }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const adder = useRef<HTMLButtonElement>(null);

  function add() {
    flushSync(() => onChange([...rows, newRow(rows)]));
    list.current?.lastElementChild?.querySelector("input")?.focus();
  }

  function remove(row: PriceRow) {
    onChange(rows.filter((other) => other !== row));
    adder.current?.focus();
  }

  function cell(row: PriceRow, field: Rate | "model", name: string, at: number) {
    const isRequired = field === "model" || REQUIRED.includes(field);
    return (
      <label key={field}>
        <span>{name}</span>
        <input
          className="input"
          aria-label={`${name} of price ${at + 1}`}
          {...(field === "model" ? { spellCheck: false } : { type: "number", min: 0, step: "any" })}
          required={isRequired}
          placeholder={isRequired ? undefined : "As input"}
          readOnly={readOnly}
          value={row[field]}
          onChange={({ target }) => onChange(rows.with(at, { ...row, [field]: target.value }))}
        />
      </label>
    );
  }

  return (
    <>
      {rows.length === 0 ? (
        <p className={styles.none}>None of its own. Well-known models are priced from the built-in list.</p>
      ) : (
        <ol ref={list} className={styles.prices}>
          {rows.map((row, at) => (
            <li key={row.key}>
              {cell(row, "model", "Model", at)}
              {COLUMNS.map(([rate, name]) => cell(row, rate, name, at))}
              {!readOnly && (
                <button
                  type="button"
                  className="button quiet square"
                  aria-label={`Remove price ${at + 1}`}
                  title="Remove"
                  onClick={() => remove(row)}
                >
                  <Trash2 />
                </button>
              )}
            </li>
          ))}
        </ol>
      )}
      {!readOnly && (
        <p>
          <button ref={adder} type="button" className="button" onClick={add}>
            <Plus /> Add a price
          </button>
        </p>
      )}
    </>
  );
}
