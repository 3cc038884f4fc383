import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { leaveTenant } from "../../api/tenantChanges";
import { tenantsQuery } from "../../api/tenants";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { Topic } from "../../ui/Page";
import styles from "../erasure/erasure.module.css";
import { useSession } from "../login/useSession";
import { useTenant } from "./useTenant";

export function Leave() {
  const { tenant } = useTenant();
  const isLast = useQuery(tenantsQuery).data?.length === 1;
  const isOperator = useSession()?.is_operator;
  const [isAsking, setAsking] = useState(false);
  const navigate = useNavigate();

  async function leave() {
    await leaveTenant(tenant.id);
    await navigate("/", { replace: true });
  }

  return (
    <Topic title="Your membership">
      <div className={styles.card}>
        <div className={styles.offer}>
          <p>
            {tenant.role ? (
              <>
                Your role is <strong>{tenant.role}</strong>, in every project.
              </>
            ) : (
              "You have a role in some of its projects."
            )}
          </p>
          <button type="button" className="button" onClick={() => setAsking(true)}>
            Leave this tenant
          </button>
        </div>
      </div>
      {isAsking && (
        <ConfirmDialog
          title={`Leave ${tenant.name}?`}
          action="Leave"
          onConfirm={leave}
          onClose={() => setAsking(false)}
        >
          <p>
            The API tokens and invitations that you made here stop working. To come back, you need a new invitation.
          </p>
          {isLast && !isOperator && <p>It is your only tenant, so your account is deleted too.</p>}
        </ConfirmDialog>
      )}
    </Topic>
  );
}
