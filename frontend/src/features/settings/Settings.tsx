import { CircleDot, Database, Eraser, EyeOff, SlidersHorizontal, Trash2 } from "lucide-react";
import { NavLink, Route, Routes } from "react-router";
import { may } from "../../api/roles";
import { paths } from "../../paths";
import { DeletePage } from "../erasure/DeletePage";
import { ErasurePage } from "../erasure/ErasurePage";
import { RecordingPage } from "../recording/RecordingPage";
import { RedactionPage } from "../redaction/RedactionPage";
import { NotFoundPage } from "../shell/NotFoundPage";
import { useProject } from "../shell/useProject";
import { StoragePage } from "../storage/StoragePage";
import { GeneralPage } from "./GeneralPage";
import styles from "./Settings.module.css";

// Those for admins keep their routes for everyone, so that a link to one says who may use it.
const SECTIONS = [
  { path: "", name: "General", Icon: SlidersHorizontal, Page: GeneralPage },
  { path: "/storage", name: "Storage and retention", Icon: Database, Page: StoragePage },
  { path: "/recording", name: "Recording and holds", Icon: CircleDot, Page: RecordingPage },
  { path: "/redaction", name: "Redaction", Icon: EyeOff, Page: RedactionPage, isForAdmins: true },
  { path: "/erasure", name: "Erasure", Icon: Eraser, Page: ErasurePage, isForAdmins: true },
  { path: "/delete", name: "Delete", Icon: Trash2, Page: DeletePage, isForAdmins: true },
];

export function Settings() {
  const { project } = useProject();
  const offered = SECTIONS.filter(({ isForAdmins }) => !isForAdmins || may("manage_project", project));
  return (
    <div className={styles.frame}>
      <nav className={styles.sections} aria-label="Settings">
        {offered.map(({ path, name, Icon }) => (
          <NavLink key={path} className="menu-item" to={paths.settings(project.id) + path} end>
            <Icon /> {name}
          </NavLink>
        ))}
      </nav>
      <Routes>
        {SECTIONS.map(({ path, Page }) => (
          <Route key={path} path={path} element={<Page />} />
        ))}
        <Route path="*" element={<NotFoundPage />} />
      </Routes>
    </div>
  );
}
