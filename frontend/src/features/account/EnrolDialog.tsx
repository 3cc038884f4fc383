import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { beginTotp, confirmTotp } from "../../api/account";
import { CopyButton } from "../../ui/CopyButton";
import { FormDialog } from "../../ui/FormDialog";
import styles from "./account.module.css";
import { CurrentPasswordField } from "./fields";
import { RecoveryCodes } from "./RecoveryCodes";

const TITLE = "Set up two-step login";

export function EnrolDialog({ hasPassword, onClose }: { hasPassword: boolean; onClose: () => void }) {
  const [password, setPassword] = useState("");
  const [code, setCode] = useState("");
  const begin = useMutation({ mutationFn: beginTotp });
  const confirm = useMutation({ mutationFn: confirmTotp });

  if (confirm.data) {
    return (
      <FormDialog title="Two-step login is on" onClose={onClose}>
        <RecoveryCodes codes={confirm.data.recovery_codes} />
      </FormDialog>
    );
  }
  if (!begin.data) {
    const run = () => begin.mutate({ current_password: password || undefined });
    return (
      <FormDialog title={TITLE} action={{ ...begin, label: "Continue", run }} onClose={onClose}>
        <p>You will need an authenticator app, or a password manager that makes six-digit codes.</p>
        {hasPassword && <CurrentPasswordField value={password} onChange={setPassword} />}
      </FormDialog>
    );
  }
  const { qr_code, secret } = begin.data;
  return (
    <FormDialog
      title={TITLE}
      action={{ ...confirm, label: "Turn on", run: () => confirm.mutate(code) }}
      onClose={onClose}
    >
      <div className={styles.enrolment}>
        <img src={qr_code} alt="QR code for your authenticator app" width={196} height={196} />
        <div>
          <p>Scan this with your authenticator app, or give it this key:</p>
          <div className={styles.secret}>
            <code>{secret}</code>
            <CopyButton what="key" text={secret} />
          </div>
          <label className="field">
            Code from the app
            <input
              className="input numerals"
              inputMode="numeric"
              autoComplete="one-time-code"
              maxLength={32}
              required
              // biome-ignore lint/a11y/noAutofocus: the field that had the focus has just gone
              autoFocus
              value={code}
              onChange={({ target }) => setCode(target.value)}
            />
          </label>
        </div>
      </div>
    </FormDialog>
  );
}
