import { Keyboard, X } from "lucide-react";
import { memo, useState } from "react";
import { useShortcuts } from "../../ui/useShortcuts";
import { PlayerButton } from "./controls";
import styles from "./ShortcutSheet.module.css";

const SHORTCUTS: Record<string, [what: string, ...keys: string[]][]> = {
  Move: [
    ["Previous, next step", "K", "J"],
    ["First, last step", "Shift K", "Shift J"],
    ["Previous, next turn", "[", "]"],
    ["Previous, next error", "Shift E", "E"],
    ["Go to a step by number", "G"],
    ["Zoom the scrubber out, in, to fit", "-", "+", "0"],
  ],
  Play: [
    ["Play or pause", "Space", "P"],
    ["Slower, faster, choose a speed", "<", ">", "S"],
    ["Start, end the range here", "I", "O"],
    ["Set, clear the range", "R", "X"],
    ["Kinds of step, breakpoints", "F", "B"],
    ["Follow live", "L"],
  ],
  Look: [
    ["Find", "/"],
    ["Previous, next hit", "Shift N", "N"],
    ["Timeline and the other views", "1", "2", "3", "4", "5", "6"],
    ["These shortcuts", "?"],
  ],
  Experiment: [["Branch from here", "Shift B"]],
  "In the timeline": [
    ["Row above, below", "↑", "↓"],
    ["Collapse, expand", "←", "→"],
    ["Collapse or expand every turn", "C"],
  ],
};

export const ShortcutSheet = memo(function ShortcutSheet() {
  const [isOpen, setOpen] = useState(false);
  useShortcuts({ "?": () => setOpen(true) });
  return (
    <>
      <PlayerButton label="Keyboard shortcuts" shortcut="?" Icon={Keyboard} onClick={() => setOpen(true)} />
      {isOpen && (
        <dialog
          ref={(dialog) => dialog?.showModal()}
          className={styles.sheet}
          aria-label="Keyboard shortcuts"
          closedby="any"
          onClose={() => setOpen(false)}
        >
          <form method="dialog">
            <h2>Keyboard shortcuts</h2>
            <button type="submit" className="button quiet square" aria-label="Close">
              <X />
            </button>
          </form>
          {Object.entries(SHORTCUTS).map(([title, shortcuts]) => (
            <section key={title}>
              <h3>{title}</h3>
              <dl>
                {shortcuts.map(([what, ...keys]) => (
                  <div key={what}>
                    <dt>{what}</dt>
                    <dd>
                      {keys.map((key) => (
                        <kbd key={key}>{key}</kbd>
                      ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </dialog>
      )}
    </>
  );
});
