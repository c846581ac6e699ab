// A click acts only on what the user aimed at. This holds for every control in the page.

const controls = "button, a, summary, [type=checkbox], [type=radio], label:has([type=checkbox])";
/** Nobody sees a control arrive, decides and clicks in less. */
const settleMs = 400;
/** The third click of a triple click comes sooner than this after the first. */
const burstMs = 700;

function controlOf(target: EventTarget | null): Element | null {
  return target instanceof Element ? target.closest(controls) : null;
}

/** Its own words. Those of its children are news about it, such as a state or a time. */
function meaningOf(control: Element | null): string {
  const words = [...(control?.childNodes ?? [])].flatMap((node) => node.nodeValue?.trim() || []);
  return [control?.getAttribute("href"), control?.getAttribute("aria-label"), ...words].join();
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** What a control's first click did has often put something else in its place. */
function actOncePerDoubleClick(): void {
  let first = { at: 0, isOnControl: false };
  let isRepeat = false;
  function onPress({ detail, target, timeStamp }: MouseEvent): void {
    const isOnControl = controlOf(target) !== null;
    // A browser goes on counting for as long as the user goes on clicking.
    const isInBurst = detail === 2 || (detail > 2 && timeStamp - first.at < burstMs);
    isRepeat = isInBurst && (first.isOnControl || isOnControl);
    if (!isInBurst) first = { at: timeStamp, isOnControl };
  }
  function onMouse(event: MouseEvent): void {
    if (event.button !== 0 || event.detail === 0) return;
    if (event.type === "mousedown") onPress(event);
    if (isRepeat) swallow(event);
  }
  for (const type of ["mousedown", "mouseup", "click", "dblclick"] as const)
    addEventListener(type, onMouse, true);

  let enterBeganOnControl = false;
  function onKey(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    const isOnControl = controlOf(event.target) !== null;
    if (!event.repeat) enterBeganOnControl = isOnControl;
    else if (enterBeganOnControl || isOnControl) swallow(event);
  }
  addEventListener("keydown", onKey, true);
}

/** A control that comes to lie under the pointer, or changes its words there, waits a moment. */
function letArrivalsSettle(): void {
  let pointer: [x: number, y: number] | null = null;
  let aimedAt: { control: Element | null; meaning: string } | null = null;
  const settling = new WeakMap<Element, unknown>();
  /** A click is judged by its press, since a slow one outlasts the wait. */
  let pressed: { control: Element; meaning: string; hadSettled: boolean } | null = null;

  function aim(): Element | null {
    const control = pointer && controlOf(document.elementFromPoint(...pointer));
    aimedAt = { control, meaning: meaningOf(control) };
    return control;
  }

  function onChange(): void {
    const before = aimedAt;
    const control = aim();
    if (!control || (control === before?.control && meaningOf(control) === before.meaning)) return;
    control.setAttribute("aria-disabled", "true");
    const timer = setTimeout(() => {
      if (settling.get(control) !== timer) return;
      settling.delete(control);
      control.removeAttribute("aria-disabled");
    }, settleMs);
    settling.set(control, timer);
  }

  function onMove({ pointerType, clientX, clientY }: PointerEvent): void {
    pointer = pointerType === "touch" ? null : [clientX, clientY];
    aim();
  }

  function onPress({ target }: MouseEvent): void {
    const control = controlOf(target);
    pressed = control && {
      control,
      meaning: meaningOf(control),
      hadSettled: !settling.has(control),
    };
  }

  function onClick(event: MouseEvent): void {
    // A key's click has no count, and goes where the focus is.
    if (event.detail === 0 || !pressed?.control.contains(controlOf(event.target))) return;
    if (!pressed.hadSettled || meaningOf(pressed.control) !== pressed.meaning) swallow(event);
  }

  addEventListener("pointermove", onMove, true);
  // What the user has moved has not arrived, though the next change in the page would say so.
  for (const type of ["scroll", "resize"]) addEventListener(type, aim, true);
  addEventListener("pointerdown", onPress, true);
  addEventListener("click", onClick, true);
  new MutationObserver((changes) => {
    // A terminal changes all the time, and moves nothing.
    if (changes.some(({ target }) => !target.parentElement?.closest(".xterm"))) onChange();
  }).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
}

export function steadyClicks(): void {
  actOncePerDoubleClick();
  letArrivalsSettle();
}
