import { useState } from "react";
import { createToken } from "../../api/credentials";
import type { RoleTable } from "../../api/members";
import { Select } from "../../ui/Select";
import { RoleField } from "../members/RoleField";
import { leastRoleFor } from "../members/roleTable";
import { ProjectOptions } from "../tenant/ProjectOptions";
import { useTenant } from "../tenant/useTenant";
import { NewCredentialDialog } from "./NewCredentialDialog";

export function NewTokenDialog({ table, onClose }: { table: RoleTable; onClose: () => void }) {
  const { tenant } = useTenant();
  const [role, setRole] = useState(leastRoleFor(table, "read_payloads"));
  const [projectId, setProjectId] = useState("");
  return (
    <NewCredentialDialog
      noun="API token"
      example="Nightly export"
      usualDays="90"
      use={
        <>
          Send it as <code>Authorization: Bearer …</code>
        </>
      }
      create={async (wanted) =>
        (await createToken(tenant.id, { ...wanted, role, project_id: projectId || null })).token
      }
      onClose={onClose}
    >
      <Select label="Project" value={projectId} onChange={setProjectId}>
        <ProjectOptions />
      </Select>
      <RoleField table={table} role={role} isInOneProject={projectId !== ""} onChange={setRole} />
    </NewCredentialDialog>
  );
}
