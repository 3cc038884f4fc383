import { useMutation } from "@tanstack/react-query";
import { issuePasswordReset } from "../../api/account";
import { CopyButton } from "../../ui/CopyButton";
import { FormDialog } from "../../ui/FormDialog";
import { useSession } from "../login/useSession";
import styles from "./account.module.css";

interface Props {
  memberId: string;
  email: string;
  onClose: () => void;
}

/** For an admin, on a server that sends no email. Elsewhere it says what to do instead. */
export function ResetPasswordDialog({ memberId, email, onClose }: Props) {
  const options = useSession()?.sign_in;
  const { mutate, data, isPending, error } = useMutation({ mutationFn: () => issuePasswordReset(memberId) });
  const frame = { title: `Reset the password of ${email}`, onClose };

  if (options?.password === false) {
    return <FormDialog {...frame}>Passwords are turned off on this server. Everyone uses single sign-on.</FormDialog>;
  }
  if (options?.reset_by_email) {
    return (
      <FormDialog {...frame}>
        <p>
          They can do this themselves: <strong>Forgot your password?</strong> on the login page emails them a link.
        </p>
      </FormDialog>
    );
  }
  const action = { label: "Create link", isPending, error, run: () => mutate() };
  return (
    <FormDialog {...frame} action={data ? undefined : action}>
      {data ? (
        <>
          <p>Send them this link privately. It works once, within an hour, and is not shown again.</p>
          <div className={styles.secret}>
            <code>{data.link}</code>
            <CopyButton what="link" text={data.link} />
          </div>
        </>
      ) : (
        <p>
          You get a link with which they choose a new password. The old one works until then, and two-step login stays
          as it is.
        </p>
      )}
    </FormDialog>
  );
}
