import { ListFilter } from "lucide-react";
import type { Kind } from "../../../api/types";
import { formatCount } from "../../../ui/format";
import { KindIcon } from "../../../ui/KindIcon";
import { KINDS, lookOf } from "../../../ui/kinds";
import { Menu } from "../controls";
import styles from "../PlayerBar.module.css";
import type { Player } from "../usePlayer";

export function KindMenu({ player }: { player: Player }) {
  const { steps, included, hiddenKinds } = player;
  const trigger = (
    <>
      <ListFilter /> <span className={styles.word}>Kinds</span>
      {hiddenKinds.size > 0 && ` −${formatCount(steps.length - included.length)}`}
    </>
  );
  return (
    <Menu label="Kinds of step to play" shortcut="f" trigger={trigger} isSet={hiddenKinds.size > 0}>
      {() => <KindChoices player={player} />}
    </Menu>
  );
}

function KindChoices({ player: { steps, included, hiddenKinds, address, restrict } }: { player: Player }) {
  const counts = new Map<Kind, number>([...address.kinds, ...address.exclude].map((kind) => [kind, 0]));
  for (const { event } of steps) counts.set(event.kind, (counts.get(event.kind) ?? 0) + 1);

  function toggle(list: "kinds" | "exclude", verb: string, kind: Kind) {
    const isOn = address[list].includes(kind);
    return (
      <button
        type="button"
        className={`button quiet small ${isOn ? styles.set : ""}`}
        aria-label={`${verb} ${lookOf(kind).label}`}
        aria-pressed={isOn}
        onClick={() =>
          restrict({ [list]: isOn ? address[list].filter((one) => one !== kind) : [...address[list], kind] })
        }
      >
        {verb}
      </button>
    );
  }

  return (
    <>
      <ul>
        {KINDS.filter((kind) => counts.has(kind)).map((kind) => (
          <li key={kind} className={styles.item}>
            <KindIcon kind={kind} />
            <span className={`one-line ${hiddenKinds.has(kind) ? styles.hidden : ""}`}>
              {lookOf(kind).label} <span className="faint">{formatCount(counts.get(kind) ?? 0)}</span>
            </span>
            {toggle("kinds", "Only", kind)}
            {toggle("exclude", "Hide", kind)}
          </li>
        ))}
      </ul>
      <div className={`${styles.item} ${styles.footer}`}>
        <span className="faint">
          {formatCount(included.length)} of {formatCount(steps.length)} steps
        </span>
        <button type="button" className="button small" onClick={() => restrict({ kinds: [], exclude: [] })}>
          Show all
        </button>
      </div>
    </>
  );
}
