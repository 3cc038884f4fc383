import { useState } from "react";
import { type AlertDestination, addDestination, editDestination } from "../../api/alerts";
import { FormDialog } from "../../ui/FormDialog";
import styles from "../../ui/FormDialog.module.css";
import { NameField } from "../../ui/NameField";
import { ShownOnce } from "../../ui/ShownOnce";
import { useProject } from "../shell/useProject";
import { useChange } from "./useChange";

export const CHANNELS = {
  webhook: { label: "Webhook", field: "URL", type: "url", example: "https://hooks.slack.com/services/…" },
  email: { label: "Email", field: "Email address", type: "email", example: "on-call@example.com" },
};

export function DestinationDialog({ destination, onClose }: { destination?: AlertDestination; onClose: () => void }) {
  const { project } = useProject();
  const [channel, setChannel] = useState(destination?.channel ?? "webhook");
  const [name, setName] = useState(destination?.name ?? "");
  const [address, setAddress] = useState(destination?.address ?? "");
  const saving = useChange(async () => {
    if (!destination) return (await addDestination(project.id, { name, channel, address })).secret;
    await editDestination(destination.id, { name, address });
    return null;
  });
  const { field, type, example } = CHANNELS[channel];

  if (saving.data) {
    return (
      <FormDialog title="Signing secret" onClose={onClose}>
        <ShownOnce what="signing secret" secret={saving.data}>
          Your receiver can check each message with it, using any Standard Webhooks library. Slack does not need it.
        </ShownOnce>
      </FormDialog>
    );
  }
  return (
    <FormDialog
      title={destination ? "Edit destination" : "New destination"}
      action={{
        label: "Save destination",
        isPending: saving.isPending,
        error: saving.error,
        run: (close) => saving.mutate(undefined, { onSuccess: (secret) => secret || close() }),
      }}
      onClose={onClose}
    >
      {!destination && (
        <fieldset>
          <legend>Send by</legend>
          <div className={styles.choices}>
            {(["webhook", "email"] as const).map((one) => (
              <label key={one}>
                <input type="radio" name="channel" checked={channel === one} onChange={() => setChannel(one)} />
                {CHANNELS[one].label}
              </label>
            ))}
          </div>
        </fieldset>
      )}
      <NameField name={name} onChange={setName} example="On call" />
      <label className="field">
        {field}
        <input
          className="input"
          type={type}
          required
          placeholder={`e.g. ${example}`}
          value={address}
          onChange={({ target }) => setAddress(target.value)}
        />
      </label>
      <p className="faint">Every member sees the name. Only admins see the address.</p>
    </FormDialog>
  );
}
