/**
 * What a name says of its value. A name only moves the line: under a name that says nothing, all
 * but a short word is suspect, and under that of a setting, what looks random still is.
 */
export type Role = 'credential' | 'setting' | 'unknown';

const oneOf = (words: string): RegExp => new RegExp(`^(${words.trim().replace(/\s+/g, '|')})s?$`);

const CREDENTIAL = oneOf(`
  .*pass(word|wd|phrase|code) (db|pg)?pass pwd? pin .*secret .*token (api|access|private)?key pat jwt
  auth(orization)? bearer cred(ential)? cookie .*sess(ion)?(id)? sid sig(nature)?`);

/** As the last word, these say something about a credential: `TOKEN_FILE`, `AUTH_MODE`. */
const TRAIT = oneOf(`
  mode type format encoding version name username dir(ectory)? folder path file provider method scope
  enabled? disabled? timeout ms limit size count length`);

/** The last word of a setting's name. */
const SETTING = oneOf(`
  level env(ironment)? region zone lang(uage)? locale theme model user owner org project repo(sitory)?
  branch db database schema profile host(name)? port root home transport tool(set)? feature color
  accept agent`);

/** What shells, terminals, package managers and CI services set by themselves. */
const SYSTEM_VARIABLE = new RegExp(
  '^(_|PWD|OLDPWD|SHELL|LOGNAME|TERM|COLORTERM|EDITOR|VISUAL|PAGER|BROWSER|DISPLAY|TZ|OS|CI|NODE|' +
    'INIT_CWD|PATHEXT|USERDOMAIN|COMPUTERNAME|SESSIONNAME|DESKTOP_SESSION|GDMSESSION|' +
    'SESSION_MANAGER|(XDG|LC|TERM|DBUS|SSH_AUTH)_.*)$',
  'i',
);
const TOOL_VARIABLE = /^(npm|PNPM|YARN|NVM|NODE|GITHUB|RUNNER|CI|VSCODE|CONDA|DEBIAN|PROCESSOR)_/;

export function roleOf(name: string): Role {
  const words =
    name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];
  const last = words.at(-1) ?? '';
  if (TRAIT.test(last) || words.includes('max')) return 'setting';
  if (words.some((word) => CREDENTIAL.test(word))) return 'credential';
  return SETTING.test(last) ? 'setting' : 'unknown';
}

export function roleOfVariable(name: string): Role {
  if (SYSTEM_VARIABLE.test(name)) return 'setting';
  const role = roleOf(name);
  return role === 'unknown' && TOOL_VARIABLE.test(name) ? 'setting' : role;
}
