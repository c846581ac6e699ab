/** What an agent has for the user, and since when. It is plain data, and part of the checkpoint. */
export interface News {
  /** A turn that ended out of view. */
  outcome: { failed: boolean; text: string; since: number } | null;
  /** The dialog that is open. */
  dialog: { text: string; since: number } | null;
}

export const noNews = (): News => ({ outcome: null, dialog: null });

/** A checkpoint with no `news` says only that there is a reply. */
export function newsOf({ news, unseen }: { news?: News; unseen: boolean }): News {
  const outcome = unseen ? { failed: false, text: "", since: Date.now() } : null;
  return news ?? { outcome, dialog: null };
}
