import { Check, Copy, X } from "lucide-react";
import { useEffect, useState } from "react";
import { copyText } from "./clipboard";

const CONFIRM_MS = 1600;
const ICONS = { "": Copy, Copied: Check, "Could not copy": X };

interface Props {
  what: string;
  /** A function, where making the text is costly. */
  text: string | (() => string);
}

export function CopyButton({ what, text }: Props) {
  const [outcome, setOutcome] = useState<keyof typeof ICONS>("");
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(""), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    setOutcome((await copyText(typeof text === "string" ? text : text())) ? "Copied" : "Could not copy");
  }

  const Icon = ICONS[outcome];
  const label = `Copy ${what}`;
  return (
    <button
      type="button"
      className="button quiet small square"
      aria-label={label}
      title={outcome || label}
      onClick={copy}
    >
      <Icon />
      <span className="for-screen-readers" aria-live="polite">
        {outcome}
      </span>
    </button>
  );
}
