import { Route, Routes } from "react-router";
import { IngestKeysPage } from "../credentials/IngestKeysPage";
import { DeletePage } from "../erasure/DeletePage";
import { ErasurePage } from "../erasure/ErasurePage";
import { RecordingPage } from "../recording/RecordingPage";
import { RedactionPage } from "../redaction/RedactionPage";
import { NotFoundPage } from "../shell/NotFoundPage";
import { useProject } from "../shell/useProject";
import { StoragePage } from "../storage/StoragePage";
import { GeneralPage } from "./GeneralPage";
import { SettingsFrame } from "./SettingsFrame";
import { PROJECT_SECTIONS } from "./sections";

const PAGES = {
  "": <GeneralPage />,
  "/keys": <IngestKeysPage />,
  "/storage": <StoragePage />,
  "/recording": <RecordingPage />,
  "/redaction": <RedactionPage />,
  "/erasure": <ErasurePage />,
  "/delete": <DeletePage />,
};

export function Settings() {
  const { project } = useProject();
  // A project's abilities include those that the caller has in the whole tenant.
  const tenant = { ...project.tenant, abilities: project.abilities };
  return (
    <SettingsFrame project={project} tenant={tenant}>
      <Routes>
        {PROJECT_SECTIONS.map(({ path }) => (
          <Route key={path} path={path} element={PAGES[path]} />
        ))}
        <Route path="*" element={<NotFoundPage />} />
      </Routes>
    </SettingsFrame>
  );
}
