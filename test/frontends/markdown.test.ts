import fc from "fast-check";
import { expect, test } from "vitest";
import { piecesOf } from "../../src/frontends/panel/page/markdown/pieces.js";

const textOf = (pieces) => pieces.map((one) => (one.tag ? textOf(one.children) : one)).join("");
const shown = (source) => textOf(piecesOf(source));
const all = (pieces) => pieces.flatMap((one) => (one.tag ? [one, ...all(one.children)] : []));
const tagged = (source, tag) => all(piecesOf(source)).filter((one) => one.tag === tag);
const texts = (source, tag) => tagged(source, tag).map(({ children }) => textOf(children));
const squeezed = (text) => text.replace(/\s/g, "");
const seeded = { seed: 16, numRuns: 1000 };

/** CommonMark or GFM changes each of these, alone or beside another. */
const literals = [
  ...["3~5", "100~200", "3~~5", "好~~", "__init__", "_private_", "2*3*4", "长*宽*高", "a**2"],
  ...["(a+b)**(1/2)", "a[i]**-1", "f(**kw)"],
  ...["*.ts", "*test*", "src/**/*.ts", "**/a.js", "f(*args)", "/*x*/", "char*p"],
  ...[String.raw`C:\Users\_me\.git\*.txt`, String.raw`\\server\share`, String.raw`a\#b`],
  ...["&amp;", "&#65;", "&copy;", "<b>x</b>", "Vec<T>", "<!--x-->", '<a href="http://a.b/c">'],
  ...["calls[0](x)", "[a][1]", "[x]", "[run](javascript:go())", "![p](p.png)", "<https://a.b>"],
  ...["https://a.b/c_d_e，然后", "word", "中文", "😀"],
];

test.each(literals)("%s is shown as it was written", (literal) => {
  for (const source of [literal, `${literal} … ${literal}`]) expect(shown(source)).toBe(source);
});

test.each([
  ["这是**“重点”**2个，**注意：**abc 用Python**很好**", "strong", ["“重点”", "注意：", "很好"]],
  ["**one**, (**src/**) and **`two`**: ***three***", "strong", ["one", "src/", "two", "*three*"]],
  ["f(**a, **b) and x**2 + y**2", "strong", []],
  ["(a+b)**2 + x**(1/2), f(**kw) and g(x)**(2)", "strong", []],
  ["**yes**/**no**, **f()** and (a)**重点**", "strong", ["yes", "no", "f()", "重点"]],
  ["|a|b|\n|-|-|\n|`x | null` or `y`|`ls|wc`|", "code", ["x | null", "y", "ls|wc"]],
  ["|a|b|\n|-|-|\n| ` | ` |", "td", ["`", "`"]],
  ["an *odd* one, but 2 * 3 * 4", "em", ["odd"]],
  ["~~old~~ but 3~5 … 100~200", "del", ["old"]],
  ["## Plan\ntext\n---", "h4", [" Plan"]],
  ["1. a\n1. b\n7. c\n\n- old\n+ new", "li", ["1.a", "1.b", "7.c", "-old", "+new"]],
  ["> said\n\n>= 5\n\n>>> 1", "blockquote", ["said"]],
  ["- a\n  ```sh\n  **b**\n   c\n  ```", "pre", ["**b**\n c"]],
  ["|a|b|\n|-|-|\n||1|\n|2|x||y|3|", "td", ["", "1", "2", "x||y|3"]],
  ['[a]: https://a.b "Title"\n[a]: /again', "p", ['[a]: https://a.b "Title"', "[a]: /again"]],
  ['![pic](https://a.b/p.png "Title")', "p", ['!pic (https://a.b/p.png "Title")']],
])("%j has these in <%s>", (source, tag, expected) => {
  expect(texts(source, tag)).toEqual(expected);
});

test.each([
  ["见https://a.b/c，然后（https://a.b）。", ["https://a.b/c", "https://a.b"]],
  ["https://a.b/c获取 https://a.b/获取", ["https://a.b/c", "https://a.b/"]],
  ["https://a.b/wiki/中文。https://a.b/?q=词", ["https://a.b/wiki/中文", "https://a.b/?q=词"]],
  [
    "https://a.b/wiki/東京タワーを見て、https://a.b/c「x」",
    ["https://a.b/wiki/東京タワー", "https://a.b/c"],
  ],
  ["(https://a.b/C_(d)), **https://a.b/e**.", ["https://a.b/C_(d)", "https://a.b/e"]],
  ["[https://a.b](https://c.d) [x](javascript:go()) <mailto:a@b.c>", ["https://c.d"]],
])("%s links to its addresses alone", (source, expected) => {
  expect(tagged(source, "a").map(({ attributes }) => attributes.href)).toEqual(expected);
});

test("any reply loses its markup and nothing else", () => {
  // Each is a source, and what is to be seen of it.
  const same = (text) => [text, text];
  const joined = (parts, by) => [0, 1].map((side) => parts.map((part) => part[side]).join(by));
  const some = (part, by) =>
    fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => joined(parts, by));
  const literal = fc.constantFrom(...literals);
  const span = fc.oneof(
    literal.map(same),
    literal.map((text) => [`\`${text}\``, text]),
    literal.map((text) => [`**so ${text} it**`, `so ${text} it`]),
    literal.map((text) => [`[to](http://a.b '${text}')`, `to (http://a.b '${text}')`]),
  );
  const line = some(span, " ").map(([source, seen]) => [`say ${source}`, `say ${seen}`]);
  const { block } = fc.letrec((tie) => ({
    block: fc.oneof(
      { maxDepth: 3 },
      some(line, "\n"),
      line.map(([source, seen]) => [`## ${source}`, seen]),
      line.map(([source]) => [`\`\`\`js a=1\n${source}\n\`\`\``, `js a=1 ${source}`]),
      literal.map((text) => same(`[1]: https://a.b '${text}'`)),
      fc
        .tuple(line, some(line, " | "))
        .map(([first, rest]) => [
          `| ${first[0]} | b |\n|---|--:|\n| c | ${rest[0]} |`,
          `${first[1]} b c ${rest[1]}`,
        ]),
      tie("block").map(([source, seen]) => [source.replace(/^/gm, "> "), seen]),
      fc
        .tuple(fc.constantFrom("-", "+", "1.", "07.", "42)"), tie("block"))
        .map(([mark, [source, seen]]) => [
          `${mark} ${source.replaceAll("\n", `\n ${" ".repeat(mark.length)}`)}`,
          `${mark} ${seen}`,
        ]),
    ),
  }));
  const property = fc.property(some(block, "\n\n"), ([source, seen]) => {
    expect(squeezed(shown(source))).toBe(squeezed(seen));
  });
  fc.assert(property, seeded);
});

test("in any jumble of marks, all that cannot be markup is there, in order", () => {
  const marks = [..."*_~`#>|-+[]()!<&;:\\\"'\t\r\n\n\n   a1中，", "**", "```", "1. ", "> ", "- "];
  const token = fc.constantFrom(...marks, "\n|-|-|\n", "|a|b", "](http://a.b", "]: ", "<p>");
  // A line of nothing but these is a rule, or a table's.
  const kept = (text) => text.replace(/[\s*~`#>|[\]_:-]/g, "");
  const property = fc.property(fc.array(token, { maxLength: 40, size: "max" }), (tokens) => {
    const source = tokens.join("");
    expect(kept(shown(source))).toBe(kept(source));
  });
  fc.assert(property, { ...seeded, numRuns: 5000 });
});

test.each(["> ", "- ", "[", "**a ", "[a](", "http://a.b/c/", "|"])(
  "a flood of %j is shown",
  (unit) => {
    for (const count of [60, 4000]) expect(shown(`${unit.repeat(count)}end`)).toMatch(/end$/);
  },
);
