import { Ellipsis, UserMinus } from "lucide-react";
import type { Member } from "../../api/members";
import { Popover } from "../../ui/Popover";

export type Task = "change" | "remove";

const RARER = [{ task: "remove", label: "Remove from the tenant", Icon: UserMinus }] as const;

export function MemberActions({
  member: { email, is_you },
  onChoose,
}: {
  member: Member;
  onChoose: (task: Task) => void;
}) {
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
            RARER.map(({ task, label, Icon }) => (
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
