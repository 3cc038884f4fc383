import type { ReactNode } from "react";
import { Snippet } from "./Snippet";

export function ShownOnce({ what, secret, children }: { what: string; secret: string; children: ReactNode }) {
  return (
    <>
      <p role="status">
        <strong>Copy it now: it is shown only this once.</strong> {children}
      </p>
      <Snippet what={what} code={secret} isPlain />
    </>
  );
}
