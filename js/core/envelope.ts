/**
 * An `http` tool with this `content-type` sends `{ callId, audience, user, arguments }`, so that the
 * owner's own service knows who asked.
 */
export const CALL_MEDIA_TYPE = "application/vnd.callgate.call+json";
