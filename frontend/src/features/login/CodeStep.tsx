import { useMutation } from "@tanstack/react-query";
import { logIn } from "../../api/session";
import type { Login } from "../../api/types";
import { BackToLogin, LoginFrame, Submit } from "./LoginFrame";
import styles from "./LoginPage.module.css";

export function CodeStep({ login, onBack }: { login: Login; onBack: () => void }) {
  const finish = useMutation({ mutationFn: logIn });
  return (
    <LoginFrame
      title="Enter your code"
      lead="It is in your authenticator app, under Playhead."
      onSubmit={(form) => finish.mutate({ ...login, code: String(form.get("code")) })}
      footer={<BackToLogin onClick={onBack} />}
    >
      <label className="field">
        Code
        <input
          className={`input ${styles.code}`}
          name="code"
          inputMode="numeric"
          autoComplete="one-time-code"
          maxLength={32}
          required
          // biome-ignore lint/a11y/noAutofocus: the form is all that this page has
          autoFocus
        />
      </label>
      <Submit label="Log in" of={finish} />
      <p className="faint">
        Lost the app? Enter a recovery code instead. Without one, ask whoever runs this server to turn the second step
        off.
      </p>
    </LoginFrame>
  );
}
