import { homedir } from 'node:os';

/** `file:///`, `C:\`, `\\host\`, `~/`, `../` or `/folder/`, also as JSON or a URL escapes them. */
const ROOT = [
  String.raw`file:\/\/|\w+:\/\/\/`,
  String.raw`[a-z](?::|%3A)(?:\\|\/(?!\/)|%5C)`,
  String.raw`\\{2,}[\w.?$-]{2,63}\\`,
  String.raw`(?:~[\w-]*|\.\.)[\\/]`,
  String.raw`(?:\\?\/|%2F)[\p{L}\d_.@$~+-]+(?:\\?\/|%2F)`,
].join('|');
const WORD = String.raw`[^\s'"\x60()[\]<>|,;]`;
/** A space belongs to the path if a separator follows, as in `C:\Users\Jo Doe\notes`. */
const REST = String.raw`(?:${WORD}|<credentials>|(?: [\p{L}\d()._-]+){1,3}\\| [\p{L}\d._-]+\/(?!list\b|call\b))*`;
const PATH = new RegExp(
  String.raw`(?<=(['"\x60]))(?:${ROOT})[^\n]*?(?=\\*\1)|(?<![\p{L}\d_./\\#%*~-])(?:${ROOT})${REST}`,
  'giu',
);

/** Validators name the place of a fault with a JSON Pointer, which looks like a path. */
const POINTER =
  /^\/(properties|items|\$defs|definitions|(any|one|all)Of|(in|out)putSchema|structuredContent|content|arguments|params|result)\/[^.]*$|^\/\w+\/\d{1,2}(\/\w+)*:?$/;
const AFTER_POINTER = /^["']?:? (must|should) /;

function replaceFolder(text: string, folder: string, mark: string): string {
  if (folder.length < 4) return text;
  const escaped = folder.replace(/[^\p{L}\d]/gu, '\\$&');
  return text.replace(new RegExp(`(?<![\\w./])${escaped}(?![\\w-])`, 'g'), mark);
}

/** The text with paths in the working directory made relative, and `<path>` for all others. */
export function hidePaths(text: string): string {
  // By name first, because nothing shows where a path with spaces ends.
  const short = replaceFolder(replaceFolder(text, process.cwd(), '.'), homedir(), '~/');
  return short.replace(PATH, (path: string, _quote: unknown, index: number) => {
    const isPointer =
      POINTER.test(path) ||
      (/^(\/\w+)+:?$/.test(path) &&
        !/^\/(home|Users)\//.test(path) &&
        AFTER_POINTER.test(short.slice(index + path.length)));
    return isPointer ? path : '<path>';
  });
}
