// State that xterm.js keeps but does not expose. Its version is pinned for this reason.

/** Rows of the screen, both ends included. */
export interface Rows {
  start: number;
  end: number;
}

/** An underline's shape and colour, and a link. */
export interface Extended {
  _ext: number;
  urlId: number;
}

/** Colours and flags, packed. */
export interface Attributes {
  fg: number;
  bg: number;
  extended?: Extended | undefined;
}

export interface Line {
  /** Three numbers a cell: its content, and then `fg` and `bg`. */
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, Extended | undefined>;
  length: number;
  isWrapped: boolean;
  resize(cols: number, fill: unknown): void;
}

export interface Grid {
  lines: { length: number; isFull: boolean; get(row: number): Line };
  x: number;
  y: number;
  ybase: number;
  scrollTop: number;
  scrollBottom: number;
  savedX: number;
  savedY: number;
  savedCurAttrData: Attributes;
  getNullCell(): unknown;
}

export interface Link {
  id?: string | undefined;
  uri: string;
}

export interface LinkTable {
  registerLink(link: Link): number;
  addLineToLink(): void;
  getLinkData(number: number): Link | undefined;
}

export interface Internals {
  buffer: Grid;
  buffers: { normal: Grid; alt: Grid };
  coreMouseService: { activeEncoding: string };
  coreService: { isCursorHidden: boolean };
  _bufferService: { scroll(...details: unknown[]): void };
  _charsetService: { charset: unknown };
  _oscLinkService: LinkTable;
  _inputHandler: {
    parse(data: string): void;
    print(data: Uint32Array, start: number, end: number): void;
    eraseInDisplay(parameters: { params: number[] }): boolean;
    onRequestRefreshRows(listener: (rows?: Rows) => void): unknown;
    _curAttrData: Attributes;
    _parser: { currentState: number; reset(): void };
  };
}

export const cell = {
  character: 0x1fffff,
  isCombined: 0x200000,
  hasContent: 0x3fffff,
  widthShift: 22,
} as const;

export const parserState = { ground: 0, inStrings: [7, 8, 11, 13] };
