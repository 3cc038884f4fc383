import { useMutation } from "@tanstack/react-query";
import { changeMember, type Member, type RoleTable } from "../../api/members";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";
import { useTenant } from "../tenant/useTenant";
import { PlaceFields, usePlace } from "./PlaceFields";

interface Props {
  table: RoleTable;
  member: Member;
  onClose: () => void;
}

export function ChangeRoleDialog({ table, member, onClose }: Props) {
  const { tenant } = useTenant();
  const place = usePlace(table, member);
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => changeMember(tenant.id, member, place.read()),
  });
  return (
    <FormDialog
      isNarrow
      title={`Change the role of ${member.email}`}
      action={{ label: "Save role", isPending, error, run: (close) => mutate(undefined, { onSuccess: close }) }}
      onClose={onClose}
    >
      {member.is_from_groups && (
        <Notice tone="warning">
          This role comes from their groups at your sign-on provider, and is set again at each sign-on. For a change
          that lasts, change their groups there.
        </Notice>
      )}
      {member.is_you && <Notice tone="warning">This is you. You cannot take back a role that you give up.</Notice>}
      <PlaceFields place={place} />
    </FormDialog>
  );
}
