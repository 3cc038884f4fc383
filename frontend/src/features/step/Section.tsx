import type { ReactNode } from "react";
import { CopyButton } from "../../ui/CopyButton";
import { Clamp } from "../../ui/payload/Clamp";
import { revealControls } from "../../ui/payload/controls";
import { asText, weighsMore } from "../../ui/payload/json";
import { SaveButton } from "../../ui/payload/SaveButton";
import { Value } from "../../ui/payload/Value";
import styles from "./Section.module.css";

/** More than this is easier to read in an editor. */
const WORTH_SAVING = 50_000;

interface Props {
  title: string;
  note?: string;
  action?: ReactNode;
  /** The value that its copy button copies. */
  copies?: unknown;
  children?: ReactNode;
}

export function Section({ title, note, action, copies, children }: Props) {
  const what = title.toLowerCase();
  const fileName = `${what}.${typeof copies === "string" ? "txt" : "json"}`;
  return (
    <section className={styles.section} aria-label={title}>
      <header>
        <h3>{title}</h3>
        <span>{note && revealControls(note)}</span>
        {action}
        {weighsMore(copies, WORTH_SAVING) && <SaveButton what={what} fileName={fileName} text={() => asText(copies)} />}
        {copies != null && <CopyButton what={what} text={() => asText(copies)} />}
      </header>
      {children}
    </section>
  );
}

export function Card({ tone, children }: { tone?: "danger" | "success" | "warning"; children: ReactNode }) {
  return (
    <div className={styles.card} data-tone={tone}>
      {children}
    </div>
  );
}

/** Side by side where there is room, and otherwise one above the other. */
export function Pair({ children }: { children: ReactNode }) {
  return <div className={styles.pair}>{children}</div>;
}

interface ValueProps {
  title: string;
  value: unknown;
  tall?: boolean;
  /** What to say if there is no value. Without it, the section is left out. */
  ifAbsent?: string;
}

export function ValueSection({ title, value, tall, ifAbsent }: ValueProps) {
  if (value == null && !ifAbsent) return null;
  return (
    <Section title={title} copies={value}>
      {value == null ? (
        <Absent>{ifAbsent}</Absent>
      ) : (
        <Card>
          <Clamp tall={tall}>
            <Value value={value} />
          </Clamp>
        </Card>
      )}
    </Section>
  );
}

export function Absent({ children }: { children: ReactNode }) {
  return <p className={styles.absent}>{children}</p>;
}
