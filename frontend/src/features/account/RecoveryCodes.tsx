import { Download } from "lucide-react";
import { CopyButton } from "../../ui/CopyButton";
import { saveFile } from "../../ui/saveFile";
import styles from "./account.module.css";

export function RecoveryCodes({ codes }: { codes: string[] }) {
  const text = `${codes.join("\n")}\n`;
  const save = () => saveFile(new Blob([text], { type: "text/plain" }), "playhead-recovery-codes.txt");
  return (
    <>
      <p>
        Keep these recovery codes somewhere safe. Without your app, each stands in for its code once.{" "}
        <strong>They are not shown again.</strong>
      </p>
      <ul className={styles.codes} aria-label="Recovery codes">
        {codes.map((code) => (
          <li key={code}>
            <code>{code}</code>
          </li>
        ))}
      </ul>
      <div className={styles.keeping}>
        <button type="button" className="button" onClick={save}>
          <Download /> Download
        </button>
        <CopyButton what="recovery codes" text={text} />
      </div>
    </>
  );
}
