import { Ellipsis, KeyRound, UserMinus } from "lucide-react";
import type { Member } from "../../api/members";
import { Popover } from "../../ui/Popover";
import { useSession } from "../login/useSession";

export type Task = "change" | "reset" | "remove";

const RARER = [
  { task: "reset", label: "Reset password", Icon: KeyRound },
  { task: "remove", label: "Remove from the tenant", Icon: UserMinus },
] as const;

export function MemberActions({
  member: { email, is_you },
  onChoose,
}: {
  member: Member;
  onChoose: (task: Task) => void;
}) {
  const hasPasswords = useSession()?.sign_in.password;
  const more = (
    <>
      <Ellipsis />
      <span className="for-screen-readers">More for {email}</span>
    </>
  );
  return (
    <>
      <button
        type="button"
        className="button small"
        aria-label={`Change role: ${email}`}
        onClick={() => onChoose("change")}
      >
        Change role
      </button>
      {!is_you && (
        <Popover label={email} trigger={more} triggerClass="button small square">
          {(close) =>
            RARER.filter(({ task }) => task !== "reset" || hasPasswords).map(({ task, label, Icon }) => (
              <button
                key={task}
                type="button"
                className="menu-item"
                onClick={() => {
                  close();
                  onChoose(task);
                }}
              >
                <Icon className="faint" /> {label}
              </button>
            ))
          }
        </Popover>
      )}
    </>
  );
}
