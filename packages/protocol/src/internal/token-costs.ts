/** What vendors charge for an image at the size they scale it down to. */
export const TOKENS_PER_IMAGE = 1600;
/** A PDF's page is read both as text and as a picture. */
export const TOKENS_PER_PAGE = 2500;
