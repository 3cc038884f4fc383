const WORDS = new Map([
  ["off", "Single sign-on is not set up on this server."],
  ["busy", "Too many people are signing in at once. Try again in a minute."],
  ["expired", "That sign-in took too long, or was begun in another browser. Try again."],
  ["denied", "The sign-in was cancelled, or the provider refused it."],
  ["provider", "The sign-in provider could not be reached, or its answer was unusable. The server's log says why."],
  ["unverified", "The provider has not verified your email address, so it cannot be matched to an account here."],
  ["no_access", "The provider knows you, but you have no access here. Ask an admin for an invitation."],
  ["taken", "The account with your email address belongs to someone else at the provider. Ask an admin for help."],
]);

/** Why the server ended a single sign-on at the login page. */
export function refusalWords(reason: string | null): string | undefined {
  return WORDS.get(reason ?? "");
}
