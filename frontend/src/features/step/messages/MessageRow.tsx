import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Message } from "../../../api/types";
import { Clamp } from "../../../ui/payload/Clamp";
import { revealControls } from "../../../ui/payload/controls";
import { Gradually } from "../../../ui/payload/Gradually";
import { MessagePart } from "./MessagePart";
import styles from "./messages.module.css";
import { previewOf, wasCutShort } from "./prompt";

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
        <span className="one-line">{revealControls(isOpen ? (name ?? "") : previewOf(message))}</span>
        {finish_reason && (
          <span className="badge" data-tone={wasCutShort(finish_reason) ? "warning" : undefined}>
            Finished: {revealControls(finish_reason)}
          </span>
        )}
        {isOpen ? <ChevronDown /> : <ChevronRight />}
      </button>
      {isOpen && (
        <Clamp startsOpen={shown === "whole"} tall={tall} brief={!tall}>
          <div className={styles.parts}>
            <Gradually items={parts} atOnce={30} noun="part">
              {(part, at) => <MessagePart key={at} part={part} toolNames={toolNames} />}
            </Gradually>
            {parts.length === 0 && <p className="faint">This message is empty.</p>}
          </div>
        </Clamp>
      )}
    </li>
  );
}
