import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Message } from "../../../api/types";
import { Clamp } from "../../../ui/payload/Clamp";
import { MessagePart } from "./MessagePart";
import styles from "./messages.module.css";
import { previewOf } from "./prompt";

interface Props {
  message: Message;
  toolNames: Map<unknown, string>;
  starts: "closed" | "clamped" | "whole";
  tall?: boolean;
}

export function MessageRow({ message, toolNames, starts, tall }: Props) {
  const [shown, setShown] = useState(starts);
  const isOpen = shown !== "closed";
  const { role, name, finish_reason, parts } = message;
  return (
    <li className={styles.message} data-role={role}>
      <button type="button" aria-expanded={isOpen} onClick={() => setShown(isOpen ? "closed" : "whole")}>
        <span className={styles.role}>{role}</span>
        <span className="one-line">{isOpen ? name : previewOf(message)}</span>
        {finish_reason && <span className="badge">Finished: {finish_reason}</span>}
        {isOpen ? <ChevronDown /> : <ChevronRight />}
      </button>
      {isOpen && (
        <Clamp startsOpen={shown === "whole"} tall={tall}>
          <div className={styles.parts}>
            {parts.map((part, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a recorded list never changes
              <MessagePart key={at} part={part} toolNames={toolNames} />
            ))}
            {parts.length === 0 && <p className="faint">This message is empty.</p>}
          </div>
        </Clamp>
      )}
    </li>
  );
}
