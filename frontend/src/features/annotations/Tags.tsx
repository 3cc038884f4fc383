import { useQuery } from "@tanstack/react-query";
import { Tag, X } from "lucide-react";
import { useRef } from "react";
import { Link } from "react-router";
import { addTag, deleteTag, tagsQuery } from "../../api/annotations";
import type { Conversation } from "../../api/types";
import { paths } from "../../paths";
import { Popover } from "../../ui/Popover";
import { revealControls } from "../../ui/payload/controls";
import { Visible } from "../../ui/payload/Visible";
import { filtersAddress } from "../conversations/filters";
import styles from "./annotations.module.css";
import { TagPicker } from "./TagPicker";
import { Trouble } from "./Trouble";
import { useChange, useRights } from "./useAnnotations";

export function Tags({ conversation: { id, project_id } }: { conversation: Conversation }) {
  const { data: tags = [] } = useQuery(tagsQuery(id));
  const { mayWrite } = useRights();
  const adder = useRef<HTMLSpanElement>(null);
  const removal = useChange(id, "tags", deleteTag);

  function remove(tagId: string) {
    // The button that was pressed is about to go, and the focus would be lost with it.
    adder.current?.querySelector("button")?.focus();
    removal.mutate(tagId);
  }

  const trigger = (
    <>
      <Tag /> Add tag
    </>
  );
  return (
    <>
      {mayWrite && (
        <span ref={adder}>
          <Popover label="Add a tag" trigger={trigger} triggerClass="button small quiet">
            {(close) => <NewTag conversationId={id} held={tags.map(({ name }) => name)} onDone={close} />}
          </Popover>
        </span>
      )}
      {tags.length > 0 && (
        <ul className={styles.tags} aria-label="Tags">
          {tags.map(({ id, name }) => (
            <li key={id}>
              <Link
                to={{ pathname: paths.conversations(project_id), ...filtersAddress({ tag: name }) }}
                className="one-line"
                title={`All conversations tagged ${revealControls(name)}`}
                dir="auto"
              >
                <Visible>{name}</Visible>
              </Link>
              {mayWrite && (
                <button type="button" aria-label={`Remove the tag ${revealControls(name)}`} onClick={() => remove(id)}>
                  <X />
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
      <Trouble outcome="Not removed" error={removal.error} />
    </>
  );
}

function NewTag({ conversationId, held, onDone }: { conversationId: string; held: string[]; onDone: () => void }) {
  const adding = useChange(conversationId, "tags", (name: string) => addTag(conversationId, name), { onDone });
  return (
    <>
      <TagPicker verb="Add" except={held} onPick={adding.mutate} />
      <Trouble outcome="Not added" error={adding.error} />
    </>
  );
}
