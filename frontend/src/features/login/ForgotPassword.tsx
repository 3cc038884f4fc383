import { useMutation } from "@tanstack/react-query";
import { emailPasswordReset } from "../../api/account";
import { Notice } from "../../ui/Notice";
import { BackToLogin, LoginFrame, Submit } from "./LoginFrame";

interface Props {
  email: string;
  canEmail: boolean;
  onBack: () => void;
}

export function ForgotPassword({ email, canEmail, onBack }: Props) {
  const ask = useMutation({ mutationFn: emailPasswordReset });
  const frame = { title: "Reset your password", footer: <BackToLogin onClick={onBack} /> };

  if (!canEmail) {
    return (
      <LoginFrame {...frame} lead="This server cannot email you a link.">
        <p>Ask an admin of your tenant, who can make one on the Members page.</p>
        <p className="faint">If you belong to several tenants, ask whoever runs this server.</p>
      </LoginFrame>
    );
  }
  return (
    <LoginFrame
      {...frame}
      lead="You will get a link by email."
      onSubmit={(form) => ask.mutate(String(form.get("email")))}
    >
      {ask.isSuccess ? (
        <Notice tone="success" role="status">
          If <strong>{ask.variables}</strong> can log in here with a password, a link is on its way. It works for an
          hour.
        </Notice>
      ) : (
        <>
          <label className="field">
            Email
            <input
              className="input"
              name="email"
              type="email"
              autoComplete="username"
              defaultValue={email}
              required
              // biome-ignore lint/a11y/noAutofocus: the form is all that this page has
              autoFocus
            />
          </label>
          <Submit label="Email me a link" of={ask} />
        </>
      )}
    </LoginFrame>
  );
}
