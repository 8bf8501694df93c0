// Whether an image's address looks like that of a file which ships with the site. What a user supplied may be public
// too, so no request can tell the two apart.

const IMAGE_FILE = /\.(png|jpe?g|gif|webp|avif|svg|ico|bmp|cur)$/i;
const OF_USERS =
  /avatar|upload|attachment|user-?(content|data|images|files)|profile|photo|thumb|(^|[./])(users?|u|members?|people|accounts?|files?|(?<!static\/)media|storage|blobs?|private|raw|downloads?|documents?)[./]/i;
const OF_A_BUILD = /\/_?(static|assets|dist|build|vendor|node_modules|themes?|css)\//i;
const OF_A_SITE = /\/(img|images?|icons?|logos?|emojis?|flags)\/|(logo|icon|sprite)[^/]*$|\.svg$/i;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
/** A record's number, or a random name. */
const ID = /\/\d+[./]|\d{5}|[\da-f]{12}|(?=[a-z]*\d)[a-z\d]{20}/i;
const VERSION = /^(\?((v|ver|version|rev|hash|t)=)?[\w.~+-]*)?$/i;

export interface Naming {
  /** A stylesheet names it, and not only an element. */
  isInSheet: boolean;
  isOwnOrigin: boolean;
}

export function looksStatic(url: string, { isInSheet, isOwnOrigin }: Naming): boolean {
  const { protocol, hostname, pathname, search } = new URL(url);
  const folder = pathname.slice(0, pathname.lastIndexOf("/") + 1);
  if (protocol === "blob:" || !IMAGE_FILE.test(pathname) || !VERSION.test(search)) return false;
  if (OF_USERS.test(isOwnOrigin ? folder : hostname + folder) || UUID.test(pathname)) return false;
  // A build gives its files random names too.
  if (isInSheet || OF_A_BUILD.test(folder)) return true;
  return !ID.test(pathname) && (OF_A_SITE.test(pathname) || (isOwnOrigin && folder === "/"));
}
