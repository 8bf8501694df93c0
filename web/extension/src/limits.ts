/** The server's limit for a point. */
export const MAX_COMMENT_CHARS = 4000;
