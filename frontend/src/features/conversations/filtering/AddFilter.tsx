import { ChevronLeft, Plus } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { may } from "../../../api/roles";
import { Popover } from "../../../ui/Popover";
import { useProject } from "../../shell/useProject";
import type { Filters } from "../filters";
import styles from "./FilterBar.module.css";
import type { Apply, Field } from "./field";
import { attributeField } from "./fieldKinds";
import { OF_CONVERSATION, OF_STEP } from "./fields";

interface Props {
  filters: Filters;
  onChange: Apply;
}

export function AddFilter({ filters, onChange }: Props) {
  const trigger = (
    <>
      <Plus /> Add filter
    </>
  );
  return (
    <div className={styles.chip}>
      <Popover label="Add filter" trigger={trigger} triggerClass={styles.trigger}>
        {(close) => (
          <FieldMenu
            filters={filters}
            onChange={(changes) => {
              close();
              onChange(changes);
            }}
          />
        )}
      </Popover>
    </div>
  );
}

function FieldMenu({ filters, onChange }: Props) {
  const mayRead = may("read_payloads", useProject().project);
  const [chosen, choose] = useState<Field>();
  const body = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: The button that had the focus goes with each choice.
  useEffect(() => body.current?.querySelector<HTMLElement>("input, button")?.focus(), [chosen]);

  if (chosen) {
    return (
      <>
        <button type="button" className="menu-item faint" onClick={() => choose(undefined)}>
          <ChevronLeft /> <span className="for-screen-readers">Back from </span>
          {chosen.label}
        </button>
        <div ref={body}>{chosen.edit(filters, onChange)}</div>
      </>
    );
  }
  const groups = [
    { title: "The conversation", fields: OF_CONVERSATION },
    { title: "One and the same step", fields: [...OF_STEP, attributeField(filters.attribute ?? [])] },
  ];
  return (
    <div ref={body}>
      {groups.map(({ title, fields }) => (
        <section key={title} className={`menu-section ${styles.fields}`} aria-label={title}>
          <h2 className="menu-heading">{title}</h2>
          {fields
            .filter(({ needsPayloads }) => mayRead || !needsPayloads)
            .map((field) => (
              <button key={field.label} type="button" className="menu-item" onClick={() => choose(field)}>
                <field.Icon className="faint" /> {field.label}
              </button>
            ))}
        </section>
      ))}
    </div>
  );
}
