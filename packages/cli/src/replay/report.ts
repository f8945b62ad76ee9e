export interface Cause {
  code: string;
  message: string;
}

export interface CallPlace {
  conversationId: string;
  callId: string;
  /** The value that was refused, or what was thrown. */
  received?: string | undefined;
}

/** The calls of one tool that fail for one cause. */
export interface Group extends Cause {
  toolName: string;
  count: number;
  calls: CallPlace[];
}

/** A call with several faults is in several groups, and counts once in `broken`. */
export interface Section {
  checked: number;
  broken: number;
  groups: Group[];
}

/** What `replay --json` prints. */
export interface ReplayReport {
  ok: boolean;
  conversations: number;
  calls: Section & { skipped: number };
  pending: Section;
  unreadable: { conversationId: string; message: string }[];
}
