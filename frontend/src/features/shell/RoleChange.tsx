import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { isAboutTheCaller } from "../../api/queryClient";
import { may } from "../../api/roles";
import type { Ability, Role } from "../../api/types";
import { Notice } from "../../ui/Notice";

interface Standing {
  name: string;
  role: Role | null;
  abilities: Ability[];
}

/** Says why the controls of a project or a tenant have just come or gone. */
export function RoleChange({ within }: { within: Standing }) {
  const queryClient = useQueryClient();
  const [known, setKnown] = useState(within);
  const hasLostPayloads = may("read_payloads", known) && !may("read_payloads", within);
  useEffect(() => {
    // What was read under the old role would stay on show.
    if (hasLostPayloads) void queryClient.resetQueries({ predicate: ({ queryKey }) => !isAboutTheCaller(queryKey) });
  }, [hasLostPayloads, queryClient]);

  return (
    <div aria-live="polite">
      {String(known.abilities) !== String(within.abilities) && (
        <Notice banner tone="info">
          <strong>Your access to {within.name} has changed.</strong>{" "}
          {within.role ? `Your role here is now ${within.role}.` : "You are now limited to some of its projects."}{" "}
          <button type="button" className="link" onClick={() => setKnown(within)}>
            Dismiss
          </button>
        </Notice>
      )}
    </div>
  );
}
