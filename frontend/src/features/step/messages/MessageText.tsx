import { Code } from "lucide-react";
import { Markdown } from "../../../ui/payload/Markdown";
import { Text } from "../../../ui/payload/Text";
import { setExactText, useExactText } from "../../../ui/payload/useExactText";
import styles from "./messages.module.css";

export function MessageText({ text }: { text: string }) {
  return useExactText() ? <Text>{text}</Text> : <Markdown text={text} />;
}

export function ExactTextSwitch() {
  const isExact = useExactText();
  return (
    <button
      type="button"
      className={`button quiet small ${styles.switch}`}
      title="Show messages as they were written, not as Markdown"
      aria-pressed={isExact}
      onClick={() => setExactText(!isExact)}
    >
      <Code /> Exact text
    </button>
  );
}
