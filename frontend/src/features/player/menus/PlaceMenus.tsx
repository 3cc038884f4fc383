import { Brackets } from "lucide-react";
import type { SubmitEvent } from "react";
import { formatCount, plural } from "../../../ui/format";
import { useShortcuts } from "../../../ui/useShortcuts";
import type { Step } from "../../replay/outline";
import { Menu } from "../controls";
import styles from "../PlayerBar.module.css";
import type { Player } from "../usePlayer";

interface FieldProps {
  label: string;
  name: string;
  step: Step | undefined;
  steps: Step[];
}

function StepField({ label, name, step, steps }: FieldProps) {
  return (
    <label className="field">
      {label}
      <input
        className="input"
        type="number"
        name={name}
        required
        min={1}
        max={steps.length}
        defaultValue={(step?.index ?? 0) + 1}
        onFocus={({ target }) => target.select()}
      />
    </label>
  );
}

function submitted(event: SubmitEvent<HTMLFormElement>, name: string, steps: Step[]): Step | undefined {
  event.preventDefault();
  return steps[Number(new FormData(event.currentTarget).get(name)) - 1];
}

export function SeekMenu({ player: { current, steps, goTo }, isComplete }: { player: Player; isComplete: boolean }) {
  const total = formatCount(steps.length) + (isComplete ? "" : "+");
  const place = current ? `Step ${formatCount(current.index + 1)} of ${total}` : plural(steps.length, "step");
  const trigger = (
    // As wide as it will ever be, so that nothing beside it moves while playing.
    <span className={`numerals ${styles.place}`} style={{ minWidth: `${7 + total.length * 2}ch` }}>
      {place}
    </span>
  );
  return (
    <Menu label="Go to a step" shortcut="g" trigger={trigger}>
      {(close) => (
        <form
          className={styles.row}
          onSubmit={(event) => {
            goTo(submitted(event, "step", steps));
            close();
          }}
        >
          <StepField label="Step number" name="step" step={current} steps={steps} />
          <button type="submit" className="button primary">
            Go
          </button>
        </form>
      )}
    </Menu>
  );
}

export function RangeMenu({ player: { range, current, steps, restrict, address } }: { player: Player }) {
  const clear = () => restrict({ from: null, to: null });
  const at = current?.index ?? 0;
  useShortcuts({
    i: () => restrict({ from: current?.id ?? null, to: range && range.last.index < at ? null : address.to }),
    o: () => restrict({ to: current?.id ?? null, from: range && range.first.index > at ? null : address.from }),
    x: clear,
  });
  const trigger = (
    <>
      <Brackets /> <span className={range ? "for-screen-readers" : styles.word}>Range</span>{" "}
      {range && `${formatCount(range.first.index + 1)}–${formatCount(range.last.index + 1)}`}
    </>
  );
  return (
    <Menu label="Range to play" shortcut="r" trigger={trigger} isSet={range !== null}>
      {(close) => (
        <form
          onSubmit={(event) => {
            restrict({ from: submitted(event, "from", steps)?.id, to: submitted(event, "to", steps)?.id });
            close();
          }}
        >
          <div className={styles.row}>
            <StepField label="From step" name="from" step={range?.first ?? current} steps={steps} />
            <StepField label="To step" name="to" step={range?.last ?? steps.at(-1)} steps={steps} />
          </div>
          <p className={styles.hint}>
            Or drag along the scrubber with <kbd>Shift</kbd>, or press <kbd>I</kbd> and <kbd>O</kbd> at its ends.
          </p>
          <div className={styles.row}>
            <button type="submit" className="button primary">
              Set range
            </button>
            {range && (
              <button
                type="button"
                className="button"
                onClick={() => {
                  clear();
                  close();
                }}
              >
                Clear
              </button>
            )}
          </div>
        </form>
      )}
    </Menu>
  );
}
