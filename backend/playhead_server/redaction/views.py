from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.analysis.redaction.texts import TextRedactor
from playhead_server.api.bodies import read_json_body
from playhead_server.redaction.preview import Sample, preview_latest
from playhead_server.redaction.rule_sets import rules_of, set_rules
from playhead_server.redaction.serializers import (
    RedactionPreviewSerializer,
    RedactionRulesSerializer,
    RedactionTrialSerializer,
    rules_from,
)
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_reading
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import MANAGE_PROJECT


class RulesView(APIView):
    @extend_schema(operation_id="get_redaction_rules", responses=RedactionRulesSerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        return Response(RedactionRulesSerializer(rules_of(keyring_of(project.tenant_id), project.id)).data)

    @extend_schema(
        operation_id="set_redaction_rules", request=RedactionRulesSerializer, responses=RedactionRulesSerializer
    )
    def put(self, request: Request, project_id: UUID) -> Response:
        """Replaces all the rules. They apply to spans that are indexed afterwards."""
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        rules = rules_from(read_json_body(request, RedactionRulesSerializer))
        set_rules(request, project, rules)
        return Response(RedactionRulesSerializer(rules).data)


class PreviewView(APIView):
    @extend_schema(
        operation_id="preview_redaction", request=RedactionTrialSerializer, responses=RedactionPreviewSerializer
    )
    def post(self, request: Request, project_id: UUID) -> Response:
        """Stores nothing."""
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        trial, keyring = read_json_body(request, RedactionTrialSerializer), keyring_of(project.tenant_id)
        rules = rules_from(trial["rules"]) if "rules" in trial else rules_of(keyring, project.id)
        if "text" in trial:
            redacted = TextRedactor(rules).redact(trial["text"])
            text, sample = redacted.text, Sample(counts=redacted.counts)
        else:
            record_reading(request, project, Action.PROJECT_SAMPLED, project.id, purpose="redaction preview")
            text, sample = None, preview_latest(keyring, project, rules)
        return Response(RedactionPreviewSerializer({"text": text, **vars(sample)}).data)
