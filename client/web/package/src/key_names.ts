// Games bind keys by SDL's names. These are the ones that a browser has, in lower case.

const pairs = (text: string) => text.split('|').map((pair) => pair.split(':') as [string, string]);
const count = (length: number) => Array.from({ length }, (_, index) => index);

/** By KeyboardEvent.code, which is a key's place whatever the layout. */
export const keyboardNames: ReadonlyMap<string, string> = new Map([
  ...Array.from('ABCDEFGHIJKLMNOPQRSTUVWXYZ', (letter): [string, string] => [`Key${letter}`, letter.toLowerCase()]),
  ...count(10).flatMap((digit) => pairs(`Digit${digit}:${digit}|Numpad${digit}:keypad ${digit}`)),
  ...count(12).flatMap((index) => pairs(`F${index + 1}:f${index + 1}`)),
  ...pairs('Space:space|Tab:tab|Enter:return|Backspace:backspace|CapsLock:capslock|Insert:insert|Delete:delete'),
  ...pairs('Home:home|End:end|PageUp:pageup|PageDown:pagedown'),
  ...pairs('ArrowLeft:left|ArrowRight:right|ArrowUp:up|ArrowDown:down'),
  ...pairs('ShiftLeft:left shift|ShiftRight:right shift|ControlLeft:left ctrl|ControlRight:right ctrl'),
  ...pairs('AltLeft:left alt|AltRight:right alt|Minus:-|Equal:=|BracketLeft:[|BracketRight:]|Backslash:\\'),
  ...pairs("Semicolon:;|Quote:'|Backquote:`|Comma:,|Period:.|Slash:/"),
]);

/** By MouseEvent.button. */
export const mouseNames: readonly string[] = ['mouse left', 'mouse middle', 'mouse right'];

/** By a button's index in the standard gamepad layout. */
export const padNames: readonly string[] = (
  'a b x y leftshoulder rightshoulder lefttrigger righttrigger back start leftstick rightstick ' +
  'dpup dpdown dpleft dpright guide'
).split(' ').map((name) => `pad ${name}`);

export const allKeyNames: ReadonlySet<string> = new Set([...keyboardNames.values(), ...mouseNames, ...padNames]);
