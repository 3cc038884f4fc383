export const paths = {
  account: "/account",
  operator: "/operator",
  conversations: (projectId: string) => `/projects/${projectId}/conversations`,
  replay: (projectId: string, conversationId: string) => `/projects/${projectId}/conversations/${conversationId}`,
  step: (projectId: string, conversationId: string, eventId: string) =>
    `/projects/${projectId}/conversations/${conversationId}?step=${encodeURIComponent(eventId)}`,
  compare: (projectId: string, conversationId: string) =>
    `/projects/${projectId}/conversations/${conversationId}/compare`,
  dashboard: (projectId: string) => `/projects/${projectId}/dashboard`,
  alerts: (projectId: string) => `/projects/${projectId}/alerts`,
  connect: (projectId: string) => `/projects/${projectId}/connect`,
  erasure: (erasureId: string) => `/erasures/${erasureId}`,
  experiment: (projectId: string, experimentId: string) => `/projects/${projectId}/experiments/${experimentId}`,
  failure: (projectId: string, failureId: string) => `/projects/${projectId}/failures/${failureId}`,
  failures: (projectId: string) => `/projects/${projectId}/failures`,
  ingest: (projectId: string) => `/projects/${projectId}/ingest`,
  settings: (projectId: string) => `/projects/${projectId}/settings`,
  tenant: (tenantId: string) => `/tenants/${tenantId}`,
  tenantSettings: (tenantId: string) => `/tenants/${tenantId}/settings`,
  tenantProjects: (tenantId: string) => `/tenants/${tenantId}/settings/projects`,
  audit: (tenantId: string) => `/tenants/${tenantId}/settings/audit`,
};
