import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { type Account, accountQuery } from "../../api/account";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { useSession } from "../login/useSession";
import styles from "./account.module.css";
import { EnrolDialog } from "./EnrolDialog";
import { PasswordDialog } from "./PasswordDialog";
import { DisableDialog, NewCodesDialog } from "./TwoStepDialogs";

const DIALOGS = { password: PasswordDialog, enrol: EnrolDialog, disable: DisableDialog, codes: NewCodesDialog };
type DialogName = keyof typeof DIALOGS;
const FEW_CODES = 3;

export function AccountPage() {
  useTitle("Account");
  const session = useSession();
  const { data: account, error, refetch } = useQuery(accountQuery);
  const [open, setOpen] = useState<DialogName>();
  if (!account) return error ? <RequestFailed error={error} what="Account" onRetry={refetch} /> : <Loading />;

  const Dialog = open && DIALOGS[open];
  const lead = (
    <>
      How you log in as <strong>{session?.email}</strong>, in every tenant that you belong to.
    </>
  );
  return (
    <Page title="Account" lead={lead}>
      <div className={styles.card}>
        {session?.sign_in.provider && (
          <Row title="Single sign-on" badge={<State isOn={account.is_linked} on="Linked" off="Not linked" />}>
            {account.is_linked
              ? "Your organisation's provider vouches for you, and looks after your password and second step there."
              : "It is linked when you first sign in through the provider with this address. If you joined by invitation, or an admin reset your password, that ends your password, second step and API tokens."}
          </Row>
        )}
        {account.may_use_password && <PasswordRows account={account} onOpen={setOpen} />}
      </div>
      {Dialog && <Dialog hasPassword={account.has_password} onClose={() => setOpen(undefined)} />}
    </Page>
  );
}

function PasswordRows({ account, onOpen }: { account: Account; onOpen: (name: DialogName) => void }) {
  const { has_password, has_totp, recovery_codes_left: left } = account;
  const opener = (name: DialogName, label: string) => (
    <button type="button" className="button" onClick={() => onOpen(name)}>
      {label}
    </button>
  );
  const codesLeft = (
    <span className="badge" data-tone={left <= FEW_CODES ? "warning" : "neutral"}>
      {left} left
    </span>
  );
  return (
    <>
      <Row title="Password" action={opener("password", has_password ? "Change password" : "Set password")}>
        {has_password
          ? "Changing it logs you out everywhere else."
          : "You have none yet, so you need a link to log in."}
      </Row>
      <Row
        title="Two-step login"
        badge={<State isOn={has_totp} on="On" off="Off" />}
        action={has_totp ? opener("disable", "Turn off") : opener("enrol", "Set up")}
      >
        Asks for a code from an authenticator app after your password.
      </Row>
      {has_totp && (
        <Row title="Recovery codes" badge={codesLeft} action={opener("codes", "New codes")}>
          Each logs you in once, should you lose the app.
        </Row>
      )}
    </>
  );
}

interface RowProps {
  title: string;
  badge?: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}

function Row({ title, badge, action, children }: RowProps) {
  return (
    <section className={styles.row} aria-label={title}>
      <div>
        <header>
          <h2>{title}</h2>
          {badge}
        </header>
        <p>{children}</p>
      </div>
      {action}
    </section>
  );
}

function State({ isOn, on, off }: { isOn: boolean; on: string; off: string }) {
  return (
    <span className="badge" data-tone={isOn ? "success" : "neutral"}>
      {isOn ? on : off}
    </span>
  );
}
