import { useMutation } from "@tanstack/react-query";
import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { type AlertDestination, deleteDestination, testDestination } from "../../api/alerts";
import { IconButton } from "../../ui/IconButton";
import styles from "./AlertsPage.module.css";
import { DeleteButton } from "./DeleteButton";
import { CHANNELS, DestinationDialog } from "./DestinationDialog";
import { Group } from "./Group";

export function Destinations({ destinations, mayManage }: { destinations: AlertDestination[]; mayManage: boolean }) {
  const [isAdding, setAdding] = useState(false);
  return (
    <>
      <Group
        title="Destinations"
        none="No destinations yet. Messages can go to Slack, to any other webhook, or by email."
        action={
          mayManage && (
            <button type="button" className="button" onClick={() => setAdding(true)}>
              <Plus /> New destination
            </button>
          )
        }
      >
        {destinations.map((destination) => (
          <DestinationRow key={destination.id} destination={destination} mayManage={mayManage} />
        ))}
      </Group>
      {isAdding && <DestinationDialog onClose={() => setAdding(false)} />}
    </>
  );
}

function DestinationRow({ destination, mayManage }: { destination: AlertDestination; mayManage: boolean }) {
  const { id, name, channel, address } = destination;
  const [isEditing, setEditing] = useState(false);
  const test = useMutation({ mutationFn: () => testDestination(id) });
  const failure = test.error?.message ?? test.data?.error;
  // A webhook's path is a credential, and this page gets shown on calls.
  const shown = channel === "webhook" ? address?.replace(/^(\w+:\/\/)(?:[^/?#]*@)?([^/?#]*).*/, "$1$2/…") : address;
  return (
    <li>
      <span className="badge">{CHANNELS[channel].label}</span>
      <div>
        <h3>{name}</h3>
        {shown && <p className="faint">{shown}</p>}
        <p role="status" className={styles.outcome} data-tone={failure ? "danger" : "success"}>
          {failure ? `The test was not delivered. ${failure}` : test.data && "The test was delivered."}
        </p>
      </div>
      {mayManage && (
        <div className={styles.actions}>
          <button
            type="button"
            className="button small"
            aria-label={`Send a test to ${name}`}
            aria-disabled={test.isPending}
            onClick={() => test.isPending || test.mutate()}
          >
            {test.isPending ? "Sending…" : "Send a test"}
          </button>
          <IconButton
            Icon={Pencil}
            label={`Edit ${name}`}
            title="Edit"
            onClick={() => {
              test.reset();
              setEditing(true);
            }}
          />
          <DeleteButton
            name={name}
            consequence="Rules will no longer tell it, and messages that are waiting for it are dropped."
            remove={() => deleteDestination(id)}
          />
          {isEditing && <DestinationDialog destination={destination} onClose={() => setEditing(false)} />}
        </div>
      )}
    </li>
  );
}
