import type { AuditAction, AuditEntry } from "../../api/audit";
import type { Place } from "../../api/members";
import { codeInWords, plural } from "../../ui/format";
import { formatPeriod, type Period } from "../../ui/period";

type Details = AuditEntry["details"];
type ProjectName = (id: string) => string;
type Sentence = string | ((details: Details, projectName: ProjectName) => string);

const SEARCHED_BY: Record<string, string> = { q: "text", external_id: "conversation id", user_id: "end user" };
const PERIODS: Record<string, string> = {
  retention_seconds: "retention",
  metrics_retention_seconds: "the retention of metrics",
  cold_after_seconds: "the wait for cold storage",
};

const LOGIN_METHODS: Record<string, string> = {
  password: " with a password",
  "password+totp": " with a password and a code",
  "password+recovery_code": " with a password and a recovery code",
  invitation: " by accepting an invitation",
  link: " with a login link",
  oidc: " through single sign-on",
};
const PASSWORD_CHANGES: Record<string, string> = {
  admin_link: "had their password reset with an admin's link",
  emailed_link: "reset their password with an emailed link",
  removed_at_sign_on: "had their password removed by single sign-on",
};

const spaced = (code: unknown) => String(code).replace(/[._]/g, " ");
const listed = (items: string[]) => new Intl.ListFormat("en").format(items);
const named =
  (words: string): Sentence =>
  ({ name }) =>
    `${words} “${name}”`;

function searchedBy({ by }: Details): string {
  return Array.isArray(by) && by.length > 0 ? ` by ${listed(by.map((one) => SEARCHED_BY[one] ?? spaced(one)))}` : "";
}

function place(details: unknown, projectName: ProjectName): string {
  const { role, projects = [] } = (details ?? {}) as Partial<Place>;
  return role ?? (listed(projects.map(({ project_id, role }) => `${role} in ${projectName(project_id)}`)) || "no role");
}

function settings(details: Details): string {
  const changes = Object.entries(details).flatMap(([field, value]) => {
    if (field === "name") return `the name to “${value}”`;
    if (field === "inherits_retention") return value ? "retention to the tenant's default" : [];
    return field in PERIODS ? `${PERIODS[field]} to ${formatPeriod(value as Period)}` : `the ${spaced(field)}`;
  });
  return `changed ${listed(changes) || "the settings"}`;
}

/** Each follows the name of whoever did it. Those about one conversation are followed by a link to it. */
const SENTENCES: Partial<Record<AuditAction, Sentence>> = {
  "login.succeeded": ({ method }) => `logged in${LOGIN_METHODS[String(method)] ?? ""}`,
  "login.failed": ({ method, reason }) =>
    `failed to log in${LOGIN_METHODS[String(method)] ?? ""}${reason ? `: ${spaced(reason)}` : ""}`,
  "login.ended": "logged out",
  "account.password_changed": ({ how, email }) =>
    email ? `set the password of ${email}` : (PASSWORD_CHANGES[String(how)] ?? "changed their password"),
  "account.password_reset_issued": ({ email }) =>
    email ? `made a password reset link for ${email}` : "was emailed a password reset link",
  "account.totp_enabled": "turned on two-step login",
  "account.totp_disabled": "turned off two-step login",
  "account.recovery_codes_replaced": "replaced their recovery codes",
  "conversation.opened": "opened",
  "conversation.searched": "searched within",
  "conversation.exported": "exported",
  "conversation.call_sent_again": ({ upstream, tries }) =>
    `sent a model call to ${upstream}${tries === 1 ? "" : ` ${tries} times`}, from`,
  "conversation.pinned": "pinned",
  "conversation.unpinned": "unpinned",
  "hold.placed": "placed a legal hold on",
  "hold.released": "released a legal hold on",
  "experiment.armed": ({ purpose }) => `armed ${purpose ? `a ${purpose} run` : "an experiment"} on`,
  "experiment.launched": ({ purpose }) => `launched ${purpose ? `a ${purpose} run` : "an experiment"} on`,
  "experiment.renamed": "renamed an experiment on",
  "experiment.steered": ({ decision }) => `chose to ${decision} a paused step of an experiment on`,
  "experiment.cancelled": "cancelled an experiment on",
  "failure.marked": "marked a failure in",
  "failure.withdrawn": "withdrew a failure from",
  "failure.judge_asked": ({ upstream }) => `asked a model at ${upstream} to judge a run of`,
  "failure.run_judged": ({ outcome }) => `gave the result “${outcome}” to a run of`,
  "failure.verified": "recorded the proof of a fix for",
  "project.failures_listed": "listed the failures",
  "runner.registered": ({ is_shared }) => `started a ${is_shared ? "shared " : ""}runner`,
  "runner.removed": "removed a runner",
  "project.searched": (details) => `searched conversations${searchedBy(details)}`,
  "project.sampled": ({ purpose }) => `read a sample of conversations, for the ${purpose}`,
  "project.exported": (details) => `exported a list of conversations${searchedBy(details)}`,
  "project.created": ({ slug }) => `created the project ${slug}`,
  "project.changed": settings,
  "project.deleted": ({ slug }) => `deleted the project ${slug}`,
  "project.quarantine_retried": "retried the spans in quarantine",
  "project.recording_changed": "changed what is recorded",
  "project.redaction_changed": "changed the redaction rules",
  "tenant.created": "created the tenant",
  "tenant.changed": (details) => `${settings(details)} for the tenant`,
  "tenant.quotas_changed": ({ before }) => `changed the quota of ${listed(Object.keys(before ?? {}).map(spaced))}`,
  "tenant.key_rotated": "rotated the tenant's encryption key",
  "tenant.root_key_rotated": "rotated the root key",
  "member.added": (details, projectName) =>
    `${details.invitation_id ? "accepted an invitation" : `added ${details.email}`} as ${place(details, projectName)}`,
  "member.changed": (details, projectName) =>
    `changed the role of ${details.email} from ${place(details.before, projectName)} to ${place(details, projectName)}`,
  "member.removed": ({ email }) => `removed ${email}`,
  "invitation.created": (details, projectName) => `invited ${details.email} as ${place(details, projectName)}`,
  "invitation.revoked": ({ email }) => `revoked the invitation of ${email}`,
  "ingest_key.created": named("created the ingest key"),
  "ingest_key.revoked": named("revoked the ingest key"),
  "token.created": ({ name, role }) => `created the API token “${name}” with the role ${role}`,
  "token.revoked": named("revoked the API token"),
  "erasure.requested": ({ of, ids }) =>
    `requested the erasure of ${plural(Number(ids), of === "end_users" ? "end user" : "conversation")}`,
  "end_user.exported": "exported an end user's data",
  "alert_rule.created": named("created the alert rule"),
  "alert_rule.changed": named("changed the alert rule"),
  "alert_rule.deleted": named("deleted the alert rule"),
  "alert_destination.created": named("created the alert destination"),
  "alert_destination.changed": named("changed the alert destination"),
  "alert_destination.deleted": named("deleted the alert destination"),
};

export const ACTIONS = Object.keys(SENTENCES) as AuditAction[];

export function sentenceOf({ action, actor, details }: AuditEntry, projectName: ProjectName): string {
  // The actor has only signed on. It is the provider that decided.
  if (details.by_groups) {
    const outcome = action === "member.removed" ? "was removed" : `was made ${place(details, projectName)}`;
    return `${outcome} by their groups at the provider`;
  }
  if (action === "member.removed" && details.email === actor) return "left the tenant";
  // The log outlasts this build, and may hold actions that it has not heard of.
  const sentence = SENTENCES[action] ?? `· ${codeInWords(spaced(action))}`;
  return typeof sentence === "string" ? sentence : sentence(details, projectName);
}

export function kindOf(action: string): string {
  return action.split(".")[0] ?? action;
}

export function isAboutAConversation({ action }: AuditEntry): boolean {
  return ["conversation", "hold", "experiment", "failure"].includes(kindOf(action));
}
