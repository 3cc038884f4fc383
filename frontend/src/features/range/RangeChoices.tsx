import { type SubmitEvent, useState } from "react";
import { MenuChoice } from "../../ui/MenuChoice";
import { Notice } from "../../ui/Notice";
import { fixedChoice } from "./address";
import { fromLocalInput, toLocalInput } from "./localTime";
import { PRESETS, type RangeChoice } from "./range";
import styles from "./TimeRangePicker.module.css";
import { useTimeRange } from "./useTimeRange";

const TIME_INPUT = { className: "input", type: "datetime-local", min: "1970-01-02T00:00", max: "2261-01-01T00:00" };

export function RangeChoices({ onDone }: { onDone: () => void }) {
  const { from, to, choice, choose } = useTimeRange();
  const [isBackwards, setBackwards] = useState(false);

  function apply(next: RangeChoice) {
    choose(next);
    onDone();
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const [start, end] = ["from", "to"].map((name) => fromLocalInput(String(form.get(name))));
    if (start && end && start >= end) setBackwards(true);
    else apply(fixedChoice(start, end));
  }

  return (
    <>
      <div className="menu-section">
        {PRESETS.map(({ name, label }) => (
          <MenuChoice key={name} chosen={name === choice.range} onChoose={() => apply({ range: name })}>
            {label}
          </MenuChoice>
        ))}
      </div>
      <div className="menu-section">
        <form className={styles.form} onSubmit={submit} onChange={() => setBackwards(false)}>
          <label className="field">
            From
            <input {...TIME_INPUT} name="from" defaultValue={toLocalInput(from)} />
          </label>
          <label className="field">
            To
            <input {...TIME_INPUT} name="to" defaultValue={toLocalInput(to)} />
          </label>
          <p>In your time zone, {Intl.DateTimeFormat().resolvedOptions().timeZone}.</p>
          {isBackwards && (
            <Notice tone="danger" role="alert">
              The end must come after the start.
            </Notice>
          )}
          <button type="submit" className="button primary">
            Apply
          </button>
        </form>
      </div>
    </>
  );
}
