import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { FormDialog } from "../../ui/FormDialog";
import { NameField } from "../../ui/NameField";
import { UNIT_SECONDS } from "../../ui/period";
import { Select } from "../../ui/Select";
import { ShownOnce } from "../../ui/ShownOnce";

const LIFETIMES = { "7": "In 7 days", "30": "In 30 days", "90": "In 90 days", "365": "In a year", never: "Never" };

interface Props {
  noun: string;
  example: string;
  usualDays: keyof typeof LIFETIMES;
  /** Said beside the secret. */
  use: ReactNode;
  /** Gives the secret. */
  create: (wanted: { name: string; expires_at: string | null }) => Promise<string>;
  onClose: () => void;
  children?: ReactNode;
}

export function NewCredentialDialog({ noun, example, usualDays, use, create, onClose, children }: Props) {
  const [name, setName] = useState("");
  const [days, setDays] = useState<string>(usualDays);
  const {
    mutate,
    isPending,
    error,
    data: secret,
  } = useMutation({
    mutationFn: () => create({ name, expires_at: days === "never" ? null : after(Number(days)) }),
  });

  if (secret) {
    return (
      <FormDialog isNarrow title={`Your new ${noun}`} onClose={onClose}>
        <ShownOnce what={noun} secret={secret}>
          {use}
        </ShownOnce>
      </FormDialog>
    );
  }
  return (
    <FormDialog
      isNarrow
      title={`New ${noun}`}
      action={{ label: `Create ${noun}`, isPending, error, run: () => mutate() }}
      onClose={onClose}
    >
      <NameField name={name} onChange={setName} example={example} />
      <Select label="Expires" value={days} onChange={setDays}>
        {Object.entries(LIFETIMES).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
      {children}
    </FormDialog>
  );
}

function after(days: number): string {
  return new Date(Date.now() + days * UNIT_SECONDS.day * 1000).toISOString();
}
