import { Check, Pencil, Trash2 } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { changeView, deleteView, type SavedView } from "../../../api/savedViews";
import { ErrorNotice } from "../../../ui/ErrorNotice";
import { actOnKey } from "../../../ui/useShortcuts";
import styles from "./SavedViews.module.css";
import { useViewChange } from "./useViewChange";
import { ViewNameInput } from "./ViewNameInput";

type Doing = "renaming" | "deleting" | undefined;

const ICON_BUTTON = "button small square quiet";

export function ViewItem({ view, isOpen, onOpen }: { view: SavedView; isOpen: boolean; onOpen: () => void }) {
  const item = useRef<HTMLLIElement>(null);
  const [doing, setDoing] = useState<Doing>();
  const rename = useViewChange((name: string) => changeView(view.id, { name }));
  const remove = useViewChange(deleteView);
  const error = (doing === "renaming" && rename.error) || (doing === "deleting" && remove.error) || null;

  function turnTo(next: Doing) {
    flushSync(() => setDoing(next));
    item.current?.querySelector<HTMLElement>("input, button")?.focus();
  }

  function removeForAll() {
    // This item is about to go, and the focus would be lost with it.
    item.current?.closest("[popover]")?.querySelector<HTMLElement>(":scope > form input")?.focus();
    remove.mutate(view.id);
  }

  const cancelOnEscape = (event: KeyboardEvent) => doing && actOnKey(event, { Escape: () => turnTo(undefined) });
  return (
    <li ref={item} onKeyDown={cancelOnEscape}>
      {doing === "renaming" && (
        <form
          className={`${styles.line} ${styles.asking}`}
          onSubmit={(event) => {
            event.preventDefault();
            const name = String(new FormData(event.currentTarget).get("name"));
            rename.mutate(name, { onSuccess: () => turnTo(undefined) });
          }}
        >
          <ViewNameInput name="name" aria-label="New name" defaultValue={view.name} />
          <button type="submit" className="button small">
            Rename
          </button>
        </form>
      )}
      {doing === "deleting" && (
        <div className={`${styles.line} ${styles.asking}`}>
          <bdi className="one-line">{view.name}</bdi>
          <button type="button" className="button small quiet" onClick={() => turnTo(undefined)}>
            Keep
          </button>
          <button type="button" className="button small" aria-disabled={remove.isPending} onClick={removeForAll}>
            Delete for all
          </button>
        </div>
      )}
      {!doing && (
        <div className={styles.view}>
          <button type="button" className="menu-item" aria-current={isOpen} onClick={onOpen}>
            <bdi className="one-line" title={`${view.name}, saved by ${view.author}`}>
              {view.name}
            </bdi>
            {isOpen && <Check />}
          </button>
          {view.may_change && (
            <>
              <button
                type="button"
                className={ICON_BUTTON}
                aria-label={`Rename ${view.name}`}
                onClick={() => turnTo("renaming")}
              >
                <Pencil />
              </button>
              <button
                type="button"
                className={ICON_BUTTON}
                aria-label={`Delete ${view.name}`}
                onClick={() => turnTo("deleting")}
              >
                <Trash2 />
              </button>
            </>
          )}
        </div>
      )}
      <ErrorNotice error={error} />
    </li>
  );
}
