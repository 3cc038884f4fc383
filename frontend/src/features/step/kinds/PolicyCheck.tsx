import { ShieldCheck, ShieldX } from "lucide-react";
import type { EventDetail } from "../../../api/types";
import { Clamp } from "../../../ui/payload/Clamp";
import { isFields, without } from "../../../ui/payload/json";
import { Value } from "../../../ui/payload/Value";
import { Card, Section, ValueSection } from "../Section";
import { Exchange } from "./Exchange";
import styles from "./kinds.module.css";

export function PolicyCheck({ detail }: { detail: EventDetail }) {
  const { input, output } = detail;
  if (!isFields(output) || typeof output.allowed !== "boolean") return <Exchange detail={detail} />;
  return (
    <>
      <Section title="Verdict" copies={output}>
        {/* Amber, because a refusal is not an error. */}
        <Card tone={output.allowed ? "success" : "warning"}>
          <p className={styles.verdict}>
            {output.allowed ? <ShieldCheck /> : <ShieldX />} {output.allowed ? "Allowed" : "Refused"}
          </p>
          {output.reason != null && (
            <Clamp>
              <Value value={output.reason} />
            </Clamp>
          )}
        </Card>
      </Section>
      <ValueSection title="Checked" value={input} tall />
      <ValueSection title="Other output" value={without(output, "allowed", "reason")} />
    </>
  );
}
