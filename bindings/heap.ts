/** Only glibc has these. */
export interface Heap {
  /** Has `malloc` give large blocks back as they are freed. */
  keepSmall?(): void;
  /** Has it give back the free pages between small ones. */
  trim?(): void;
}

export function loadHeap(file: string): Heap {
  const module = { exports: {} };
  process.dlopen(module, file);
  return module.exports;
}
