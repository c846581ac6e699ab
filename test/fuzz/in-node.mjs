// Usage: node in-node.mjs DRIVER ADDON TARGET [libFuzzer's arguments]. run.mjs sets the environment.
// A target's begin() returns the calls that one input chooses from.
import { AssertionError } from "node:assert";
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import { Arguments } from "./arguments.mjs";

const [driverPath, addonPath, target, ...flags] = process.argv.slice(2);
// The symbolizer and fontconfig must start without the sanitizer.
delete process.env.LD_PRELOAD;
const require = createRequire(import.meta.url);
const { fuzz } = require(driverPath);
const addon = require(addonPath);
const { begin } = await import(`./${target}-target.mjs`);

/** What C++ says of its own accord, where the addon should have checked first. */
const UNCHECKED = /std::|basic_string|vector::|array::|native exception/;

// Objects are freed only at fixed moments, as destructors count as coverage and runs must repeat.
const COLLECT_EVERY = 200;
const kept = [];

function excuse(error) {
  const refusal = error instanceof Error && !(error instanceof AssertionError);
  if (!refusal || error instanceof ReferenceError || UNCHECKED.test(error.message)) fail(error);
}

function fail(error) {
  console.error(error);
  // An abort is what makes libFuzzer save the input.
  process.abort();
}

async function testOneInput(bytes) {
  const given = new Arguments(bytes);
  const endings = [];
  const calls = begin(addon, given, (ending) => endings.push(ending));
  const pending = [];
  given.meddle = () => {
    try {
      const result = given.among(...calls)();
      if (result instanceof Promise) pending.push(result.catch(excuse));
    } catch (error) {
      excuse(error);
    }
  };
  while (!given.spent) {
    given.meddle();
    if (pending.length > 0) await Promise.all(pending.splice(0));
  }
  for (const ending of endings) ending();

  if (kept.push(given.objects) < COLLECT_EVERY) return;
  kept.length = 0;
  await setImmediate();
  globalThis.gc();
  await setImmediate();
}

fuzz([target, ...flags], (bytes, done) => void testOneInput(bytes).then(done, fail));
