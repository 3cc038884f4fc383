import type { ReactNode } from "react";
import styles from "./DataTable.module.css";
import { codeInWords } from "./format";

interface Props<Row> {
  label: string;
  rows: Row[];
  /** Each key, in words, is its heading. The first names the row. */
  columns: Record<string, (row: Row) => ReactNode>;
  actions?: (row: Row) => ReactNode;
  /** Said in place of an empty table. */
  none: string;
}

/** A table of things to manage. Where it is narrow, each row becomes a card. */
export function DataTable<Row extends { id: string }>({ label, rows, columns, actions, none }: Props<Row>) {
  if (rows.length === 0) return <p className={styles.none}>{none}</p>;
  return (
    <div className={styles.frame}>
      <table className={styles.table} aria-label={label}>
        <thead>
          <tr>
            {Object.keys(columns).map((name) => (
              <th key={name} scope="col">
                {codeInWords(name)}
              </th>
            ))}
            {actions && (
              <th scope="col">
                <span className="for-screen-readers">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.id}>
              {Object.entries(columns).map(([name, cell]) => (
                <td key={name} data-heading={codeInWords(name)}>
                  <div>{cell(row)}</div>
                </td>
              ))}
              {actions && <td className={styles.actions}>{actions(row)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
