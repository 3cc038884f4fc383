import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { changePassword } from "../../api/account";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";
import { CurrentPasswordField, NewPasswordFields } from "./fields";

export function PasswordDialog({ hasPassword, onClose }: { hasPassword: boolean; onClose: () => void }) {
  // As it was when the dialog opened.
  const [title] = useState(hasPassword ? "Change password" : "Set password");
  const [current, setCurrent] = useState("");
  const [chosen, setChosen] = useState("");
  const { mutate, isPending, isSuccess, error } = useMutation({ mutationFn: changePassword });
  const run = () => mutate({ new_password: chosen, current_password: current || undefined });

  return (
    <FormDialog
      title={title}
      action={isSuccess ? undefined : { label: title, isPending, error, run }}
      onClose={onClose}
    >
      {isSuccess ? (
        <Notice tone="success" role="status">
          Your new password is saved, and you are logged out everywhere else.
        </Notice>
      ) : (
        <>
          {hasPassword && <CurrentPasswordField value={current} onChange={setCurrent} />}
          <NewPasswordFields value={chosen} onChange={setChosen} />
        </>
      )}
    </FormDialog>
  );
}
