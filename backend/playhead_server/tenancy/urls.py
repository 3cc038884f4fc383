from django.urls import path

from playhead_server.tenancy.audit import views as audit
from playhead_server.tenancy.team import invitation_views as invitations
from playhead_server.tenancy.team import views as team
from playhead_server.tenancy.views import credentials, projects, tenants

urlpatterns = [
    path("roles", team.RolesView.as_view()),
    path("tenants", tenants.TenantListView.as_view()),
    path("projects", projects.ProjectListView.as_view()),
    path("tenants/<uuid:tenant_id>/projects", projects.NewProjectView.as_view()),
    path("tenants/<uuid:tenant_id>/members", team.MemberListView.as_view()),
    path("tenants/<uuid:tenant_id>/membership", team.OwnMembershipView.as_view()),
    path("members/<uuid:member_id>", team.MemberView.as_view()),
    path("tenants/<uuid:tenant_id>/invitations", invitations.InvitationListView.as_view()),
    path("invitations/preview", invitations.InvitationPreviewView.as_view()),
    path("invitations/accept", invitations.AcceptanceView.as_view()),
    path("invitations/<uuid:invitation_id>", invitations.InvitationView.as_view()),
    path("projects/<uuid:project_id>/keys", credentials.IngestKeyListView.as_view()),
    path("keys/<uuid:key_id>", credentials.IngestKeyView.as_view()),
    path("tenants/<uuid:tenant_id>/tokens", credentials.ApiTokenListView.as_view()),
    path("tokens/<uuid:token_id>", credentials.ApiTokenView.as_view()),
    path("tenants/<uuid:tenant_id>/audit", audit.AuditView.as_view()),
    path("tenants/<uuid:tenant_id>/audit/export", audit.AuditExportView.as_view()),
]
