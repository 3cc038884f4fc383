import { Trash2 } from "lucide-react";
import { useState } from "react";
import { FormDialog } from "../../ui/FormDialog";
import { IconButton } from "../../ui/IconButton";
import { useChange } from "./useChange";

interface Props {
  name: string;
  consequence: string;
  remove: () => Promise<unknown>;
}

export function DeleteButton({ name, consequence, remove }: Props) {
  const [isAsking, setAsking] = useState(false);
  const { mutate, isPending, error } = useChange(remove);
  return (
    <>
      <IconButton Icon={Trash2} label={`Delete ${name}`} title="Delete" onClick={() => setAsking(true)} />
      {isAsking && (
        <FormDialog
          title={`Delete ${name}?`}
          action={{ label: "Delete", isPending, error, run: () => mutate() }}
          onClose={() => setAsking(false)}
        >
          <p>{consequence}</p>
        </FormDialog>
      )}
    </>
  );
}
