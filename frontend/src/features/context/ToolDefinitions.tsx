import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { ContextWindow } from "../../api/inspection";
import { ChangeBadge } from "../../ui/diff/ChangeBadge";
import { TextDiff } from "../../ui/diff/TextDiff";
import { plural } from "../../ui/format";
import { Text } from "../../ui/payload/Text";
import styles from "./context.module.css";

interface Props {
  definitions: NonNullable<ContextWindow["tool_definitions"]>;
  showsChange?: boolean;
}

export function ToolDefinitions({ definitions, showsChange = false }: Props) {
  const { text, tokens, change, previous_text } = definitions;
  const [isOpen, setOpen] = useState(false);
  return (
    <div>
      <button type="button" className={styles.fold} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? <ChevronDown /> : <ChevronRight />} Tool definitions
        <span className="faint">~{plural(tokens, "token")}</span>
        {showsChange && <ChangeBadge change={change} />}
      </button>
      {isOpen && (
        <div className={styles.definitions}>
          {showsChange && previous_text !== null ? (
            <TextDiff before={previous_text} after={text} />
          ) : (
            <Text as="json">{text}</Text>
          )}
        </div>
      )}
    </div>
  );
}
