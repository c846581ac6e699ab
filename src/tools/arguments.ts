import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { FlickmuxError } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";

type Schema = Record<string, unknown>;

/** An unknown keyword is still an error, since a misspelt one would check nothing. */
const options: Options = {
  useDefaults: true,
  addUsedSchema: false,
  strictTypes: false,
  strictTuples: false,
  logger: false,
};

/** Every manifest is read before each run. */
const compiled = new Map<string, ValidateFunction | Error>();

/** Throws what is wrong with the schema. */
export function compile(schema: Schema): ValidateFunction {
  const key = JSON.stringify(schema);
  if (compiled.size > 4 * limits.manifests) compiled.clear();
  try {
    if (!compiled.has(key)) compiled.set(key, compileAnew(schema));
  } catch (error) {
    compiled.set(key, error as Error);
  }
  const outcome = compiled.get(key);
  if (typeof outcome === "function") return outcome;
  throw outcome;
}

/** An Ajv keeps all that it has compiled, so none is used twice. */
function compileAnew(schema: Schema): ValidateFunction {
  if ("$async" in schema) throw new Error('unknown keyword: "$async"');
  const { $schema, ...rest } = schema;
  const isOld = /draft-0[67]/.test(String($schema));
  const ajv = new (isOld ? Ajv : Ajv2020)({ ...options, meta: false, validateSchema: false });
  return formats.default(ajv).compile(rest);
}

/** A copy of the arguments, with the schema's defaults. Throws if they do not fit. */
export function checkArguments(name: string, schema: Schema, given: unknown): Schema {
  const invalid = (cause: string): FlickmuxError =>
    new FlickmuxError("invalid_payload", `Invalid arguments for ${name}: ${cause}.`);
  const text = JSON.stringify(given ?? {});
  if (Buffer.byteLength(text) > limits.promptBytes)
    throw invalid(`they are over the limit of ${limits.promptBytes} bytes`);
  const args: Schema = JSON.parse(text);
  const validate = compile(schema);
  if (validate(args)) return args;
  throw invalid((validate.errors ?? []).map(describe).join("; "));
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.allowedValues;
  const where = instancePath.slice(1).replaceAll("/", ".") || "they";
  return `${where} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
}
