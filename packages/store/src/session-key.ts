// The tables of the log refer to a session by its key, a number that only grows. By its random id,
// each new session would write to a page of its own in every index, and commits would share nothing.

/** SQL for the key of the session whose id is the next parameter. */
export const KEY = "(SELECT key FROM sessions WHERE id = ?)";

/** The same, for the parameter `@sessionId`. */
export const NAMED_KEY = "(SELECT key FROM sessions WHERE id = @sessionId)";
