import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { disableTotp, replaceRecoveryCodes } from "../../api/account";
import { FormDialog } from "../../ui/FormDialog";
import { CurrentPasswordField } from "./fields";
import { RecoveryCodes } from "./RecoveryCodes";

interface Props {
  hasPassword: boolean;
  onClose: () => void;
}

export function DisableDialog({ hasPassword, onClose }: Props) {
  const [password, setPassword] = useState("");
  const { mutate, isPending, error } = useMutation({ mutationFn: disableTotp });
  const run = (close: () => void) => mutate({ current_password: password || undefined }, { onSuccess: close });
  return (
    <FormDialog title="Turn off two-step login" action={{ label: "Turn off", isPending, error, run }} onClose={onClose}>
      <p>Your password alone will log you in. Your app's codes and your recovery codes stop working.</p>
      {hasPassword && <CurrentPasswordField value={password} onChange={setPassword} />}
    </FormDialog>
  );
}

export function NewCodesDialog({ hasPassword, onClose }: Props) {
  const [password, setPassword] = useState("");
  const { mutate, data, isPending, error } = useMutation({ mutationFn: replaceRecoveryCodes });
  const run = () => mutate({ current_password: password || undefined });
  const action = { label: "Replace codes", isPending, error, run };
  return (
    <FormDialog title="New recovery codes" action={data ? undefined : action} onClose={onClose}>
      {data ? (
        <RecoveryCodes codes={data.recovery_codes} />
      ) : (
        <>
          <p>You get ten new codes, and the old ones stop working.</p>
          {hasPassword && <CurrentPasswordField value={password} onChange={setPassword} />}
        </>
      )}
    </FormDialog>
  );
}
