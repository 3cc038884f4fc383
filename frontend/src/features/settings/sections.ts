import {
  Building2,
  CircleDot,
  Database,
  Eraser,
  EyeOff,
  Folders,
  KeyRound,
  KeySquare,
  type LucideIcon,
  ScrollText,
  SlidersHorizontal,
  Trash2,
  Users,
} from "lucide-react";
import type { Ability } from "../../api/types";

export interface Section {
  path: string;
  name: string;
  Icon: LucideIcon;
  /** Without it the section is not offered. Its route stays, so that a link to it says who may use it. */
  need?: Ability;
}

export const PROJECT_SECTIONS = [
  { path: "", name: "General", Icon: SlidersHorizontal },
  { path: "/keys", name: "Ingest keys", Icon: KeyRound, need: "manage_project" },
  { path: "/storage", name: "Storage and retention", Icon: Database },
  { path: "/recording", name: "Recording and holds", Icon: CircleDot },
  { path: "/redaction", name: "Redaction", Icon: EyeOff, need: "manage_project" },
  { path: "/erasure", name: "Erasure", Icon: Eraser, need: "erase" },
  { path: "/delete", name: "Delete", Icon: Trash2, need: "manage_project" },
] as const satisfies Section[];

export const TENANT_SECTIONS = [
  { path: "", name: "General", Icon: Building2 },
  { path: "/projects", name: "Projects", Icon: Folders },
  { path: "/members", name: "Members", Icon: Users, need: "manage_members" },
  { path: "/tokens", name: "API tokens", Icon: KeySquare, need: "manage_tenant" },
  { path: "/audit", name: "Audit log", Icon: ScrollText, need: "read_audit" },
] as const satisfies Section[];
