import { Navigate, Route, Routes } from "react-router";
import { ConnectPage } from "./features/connect/ConnectPage";
import { ConversationsPage } from "./features/conversations/ConversationsPage";
import { IngestPage } from "./features/ingest/IngestPage";
import { LoginGate } from "./features/login/LoginGate";
import { ReplayPage } from "./features/replay/ReplayPage";
import { ReplayShortcut } from "./features/replay/ReplayShortcut";
import { SettingsPage } from "./features/settings/SettingsPage";
import { HomePage } from "./features/shell/HomePage";
import { NotFoundPage } from "./features/shell/NotFoundPage";
import { ProjectLayout } from "./features/shell/ProjectLayout";
import { Shell } from "./features/shell/Shell";

export function App() {
  return (
    <LoginGate>
      <Routes>
        <Route element={<Shell />}>
          <Route index element={<HomePage />} />
          <Route path="login" element={<Navigate to="/" replace />} />
          <Route path="conversations/:conversationId" element={<ReplayShortcut />} />
          <Route path="projects/:projectId" element={<ProjectLayout />}>
            <Route index element={<Navigate to="conversations" replace />} />
            <Route path="conversations" element={<ConversationsPage />} />
            <Route path="conversations/:conversationId" element={<ReplayPage />} />
            <Route path="connect" element={<ConnectPage />} />
            <Route path="ingest" element={<IngestPage />} />
            <Route path="settings" element={<SettingsPage />} />
          </Route>
          <Route path="*" element={<NotFoundPage />} />
        </Route>
      </Routes>
    </LoginGate>
  );
}
