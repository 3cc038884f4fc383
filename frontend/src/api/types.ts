import type { components } from "./schema";

export type Schemas = components["schemas"];

export type Conversation = Schemas["Conversation"];
export type ConversationPage = Schemas["ConversationPage"];
export type ConversationQuery = Schemas["ConversationQueryRequest"];
export type Event = Schemas["Event"];
export type EventDetail = Schemas["EventDetail"];
export type StepError = Schemas["StepError"];
export type Gap = Schemas["Gap"];
export type IngestStatus = Schemas["IngestStatus"];
export type Kind = Schemas["KindEnum"];
export type Login = Schemas["LoginRequest"];
export type Message = Schemas["Message"];
export type Part = Message["parts"][number];
export type Project = Schemas["Project"];
export type ProjectChange = Schemas["PatchedProjectChangeRequest"];
export type QuarantineGroup = Schemas["QuarantineGroup"];
export type Refusal = Schemas["Refusal"];
export type RetrievedDocument = Schemas["Document"];
export type Role = Schemas["Role"];
export type Ability = Schemas["Ability"];
export type Session = Schemas["Session"];
export type Stats = Schemas["Stats"];
export type Turn = Schemas["Turn"];
