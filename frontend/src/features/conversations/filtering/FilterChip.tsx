import { X } from "lucide-react";
import { Popover } from "../../../ui/Popover";
import type { Filters } from "../filters";
import styles from "./FilterBar.module.css";
import type { Apply, Field } from "./field";

interface Props {
  field: Field;
  filters: Filters;
  onChange: Apply;
  onClear: () => void;
}

export function FilterChip({ field, filters, onChange, onClear }: Props) {
  const [value, name] = [field.describe(filters), field.label.toLowerCase()];
  const trigger = (
    <>
      <field.Icon /> {field.label}{" "}
      <strong className="one-line" title={value}>
        <bdi>{value}</bdi>
      </strong>
    </>
  );
  return (
    <div className={styles.chip} data-active>
      <Popover label={`Filter by ${name}`} trigger={trigger} triggerClass={styles.trigger}>
        {(close) =>
          field.edit(filters, (changes) => {
            close();
            onChange(changes);
          })
        }
      </Popover>
      <button type="button" className={styles.clear} aria-label={`Clear ${name}`} onClick={onClear}>
        <X />
      </button>
    </div>
  );
}
