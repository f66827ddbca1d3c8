/** Where the site is mounted, with its closing slash. */
export const ROOT = document.documentElement.dataset.root ?? "/";

/** The address of a path within the site, such as `library`. */
export const siteUrl = (path: string): string => ROOT + path;
