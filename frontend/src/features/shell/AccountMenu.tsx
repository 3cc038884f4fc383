import { useMutation } from "@tanstack/react-query";
import { Building2, LogOut, Monitor, Moon, Sun, UserRound } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { logOut } from "../../api/session";
import type { Role } from "../../api/types";
import { paths } from "../../paths";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { MenuChoice } from "../../ui/MenuChoice";
import { Popover } from "../../ui/Popover";
import { useTheme } from "../../ui/useTheme";
import { useSession } from "../login/useSession";
import styles from "./Shell.module.css";

const THEMES = [
  { name: "system", label: "System", Icon: Monitor },
  { name: "light", label: "Light", Icon: Sun },
  { name: "dark", label: "Dark", Icon: Moon },
] as const;

export function AccountMenu({ role }: { role: Role | undefined }) {
  const session = useSession();
  const email = session?.email ?? "";
  const [theme, chooseTheme] = useTheme();
  const navigate = useNavigate();
  // The address may name an end user, so it is left behind too.
  const logout = useMutation({ mutationFn: logOut, onSuccess: () => navigate("/") });

  const trigger = (
    <>
      <span aria-hidden>{email.charAt(0).toUpperCase()}</span>
      <span className="for-screen-readers">Account and theme</span>
    </>
  );
  return (
    <Popover label="Account and theme" trigger={trigger} triggerClass={styles.avatar}>
      {(close) => (
        <>
          <div className={`menu-section ${styles.member}`}>
            <strong>{email}</strong>
            {role && <p className="faint">Role in this project: {role}</p>}
          </div>
          <div className="menu-section">
            <h2 className="menu-heading">Theme</h2>
            {THEMES.map(({ name, label, Icon }) => (
              <MenuChoice key={name} chosen={name === theme} onChoose={() => chooseTheme(name)}>
                <Icon className="faint" /> {label}
              </MenuChoice>
            ))}
          </div>
          <div className="menu-section">
            <Link className="menu-item" to={paths.account} onClick={close}>
              <UserRound className="faint" /> Account
            </Link>
            {session?.is_operator && (
              <Link className="menu-item" to={paths.operator} onClick={close}>
                <Building2 className="faint" /> All tenants
              </Link>
            )}
            <button type="button" className="menu-item" onClick={() => logout.mutate()}>
              <LogOut className="faint" /> Log out
            </button>
            <ErrorNotice error={logout.error} outcome="You are still logged in." />
          </div>
        </>
      )}
    </Popover>
  );
}
