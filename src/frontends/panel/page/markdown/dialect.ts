// What counts as markup. Agents write code, paths and sums in their prose, so where CommonMark
// would guess, this leaves the text as it is.
import {
  type DelimiterType,
  type InlineContext,
  type MarkdownParser,
  parser,
  Table,
} from "@lezer/markdown";

const strong: DelimiterType = { resolve: "StrongEmphasis", mark: "EmphasisMark" };
const emphasis: DelimiterType = { resolve: "Emphasis", mark: "EmphasisMark" };
const struck: DelimiterType = { resolve: "Strikethrough", mark: "EmphasisMark" };

/** Scripts that put no space beside a mark, and their punctuation. */
const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3001-\u303f\u30fc\uff00-\uffef“”‘’`;
const isUnspaced = new RegExp(`[${unspaced}]`, "u");
const beforeWord = /^$|[\s([{"'“‘«—–…|]/;
const afterWord = /^$|[\s)\]}"'”’»—–….,;:!?|-]/;
const partOfTerm = /[\p{L}\p{N}_/\\]/u;

/** Whether a run of marks can open and close, given the characters before and after it. */
type Sides = (before: string, after: string) => [opens: boolean, closes: boolean];

/** Only around whole words: not in `2*3*4`, `*.ts` or `3~~5`. */
const aroundWords: Sides = (before, after) => [
  beforeWord.test(before) && /[^\s./]/.test(after),
  afterWord.test(after) && /[^\s/]/.test(before),
];

/** Also beside Chinese, whatever punctuation is inside. Not in `a**2`, `(a)**2` or a glob. */
const aroundPhrases: Sides = (before, after) => {
  const needsNoSpace = isUnspaced.test(before + after);
  const followsBracket = /[)\]]/.test(before);
  return [
    /[^\s/]/.test(after) && (needsNoSpace || !(followsBracket || partOfTerm.test(before))),
    /\S/.test(before) && (needsNoSpace || !partOfTerm.test(after)),
  ];
};

/** The middle of two bold words with a slash between them. */
const slashBetween = /^[^\s/*]\*\*\/\*\*[^\s/*.]$/;
/** As in `f(a, **options)` and `(a)**(b)`, which may stand within bold text. */
const inCode = /^[(\s]\*\*[a-z_]\w+\)|^[)\]]\*\*(?:\(|-\d)/;

function parseMarks(cx: InlineContext, next: number, start: number): number {
  const mark = String.fromCharCode(next);
  if (mark !== "*" && mark !== "~") return -1;
  let end = start + 1;
  while (cx.char(end) === next) end++;
  const before = start > cx.offset ? cx.slice(start - 1, start) : "";
  const after = cx.slice(end, end + 1);
  const add = (type: DelimiterType, sides: Sides, from = start, to = end): number =>
    cx.addDelimiter(type, from, to, ...sides(before, after));

  switch (cx.slice(start, end)) {
    case "*":
      return add(emphasis, aroundWords);
    case "**":
      if (slashBetween.test(before + cx.slice(start, start + 6))) {
        add(strong, () => [false, true]);
        return add(strong, () => [true, false], start + 3, start + 5);
      }
      return inCode.test(before + cx.slice(start, end + 40)) ? end : add(strong, aroundPhrases);
    case "~~":
      return add(struck, aroundWords);
    case "***":
      if (aroundWords(before, after)[0]) {
        return add(emphasis, aroundWords, add(strong, aroundWords, start, start + 2));
      }
      return add(strong, aroundWords, add(emphasis, aroundWords, start, start + 1));
    default:
      return end;
  }
}

const host = String.raw`https?://[\w.:@\[\]-]+`;
const inPath = String.raw`[\w%/.:@?#=&+~,;!$'()\[\]\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}-]`;
/** These are part of an address only as a whole name or value. Elsewhere the sentence goes on. */
const unspacedName = String.raw`(?<=[=#]|[^/]/[^/]+/)[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}\u30fc]+`;
const address = new RegExp(`^${host}(?:[/?#](?:${inPath}|${unspacedName})*)?`, "iu");

function parseAddress(cx: InlineContext, next: number, start: number): number {
  if (String.fromCharCode(next) !== "h") return -1;
  const found = address.exec(cx.slice(start, cx.end))?.[0];
  return found ? cx.addElement(cx.elt("Address", start, start + trimmed(found).length)) : -1;
}

/** Without the bracket that it stands in, or the end of its sentence. */
function trimmed(url: string): string {
  let [depth, end] = [0, 0];
  for (const { 0: character, index } of url.matchAll(/./gu)) {
    if ("([".includes(character)) depth++;
    if (")]".includes(character) && --depth < 0) break;
    if (depth === 0 && !".,;:!?'~".includes(character)) end = index + character.length;
  }
  return url.slice(0, end);
}

export const dialect: MarkdownParser = parser.configure([
  Table,
  {
    // A line of dashes under a paragraph is seldom meant to make a heading of it.
    remove: ["Emphasis", "SetextHeading"],
    defineNodes: ["Strikethrough", "Address"],
    parseInline: [
      { name: "Marks", parse: parseMarks },
      { name: "Address", parse: parseAddress },
    ],
  },
]);
