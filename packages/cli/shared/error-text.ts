import { safeLines } from '#report';
import {
  argumentInputs,
  environmentInputs,
  hide,
  scan,
  suspectsAmong,
  type Suspect,
} from '#secrets';

/** Commander quotes an unknown option whole: `--headers=VALUE` or `-HVALUE`. */
const ATTACHED_VALUE = /^(error: unknown option '(?:--[\w-]*[^\w-]|-[^-])).+'/s;

/** An error has to show a mistyped word or path, so only what is likely a secret is hidden. */
function isLikely({ reason, text }: Suspect): boolean {
  return reason === 'credential' || (reason === 'random' && !/[/\\]|\.[a-z]{2,4}$/.test(text));
}

/** An error as the terminal shows it: without controls, or a secret that the command was given. */
export function errorText(message: string): string {
  const text = message.replace(ATTACHED_VALUE, "$1…'");
  const inputs = [...argumentInputs(process.argv.slice(1)), ...environmentInputs()];
  const given = suspectsAmong(inputs)
    .filter(isLikely)
    .flatMap(({ find }) => find(text));
  return safeLines(hide(text, [...given, ...scan(text)], '…'));
}
