import { use } from "react";
import { Highlighted } from "../Highlighted";
import { Clamped } from "./Clamp";
import styles from "./payload.module.css";

const ENOUGH_TO_FILL_A_CLAMP = 20_000;

/** Recorded text, exactly as it is. It is never read as markup. */
export function Text({ children, as = "prose" }: { children: string; as?: "prose" | "code" | "json" }) {
  const text = use(Clamped) ? children.slice(0, ENOUGH_TO_FILL_A_CLAMP) : children;
  const partial = text.length < children.length ? styles.partial : "";
  if (as === "prose") {
    return (
      <div className={`${styles.text} ${partial}`} dir="auto">
        {text}
      </div>
    );
  }
  return <pre className={`${styles.code} ${partial}`}>{as === "json" ? <Highlighted code={text} /> : text}</pre>;
}
