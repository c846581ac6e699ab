import { runInNewContext } from "node:vm";
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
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

/** A `pattern` can take years over one line, and no timer would fire meanwhile. */
const checkMs = 2000;

const ajvFor = ({ $schema }: Schema): typeof Ajv =>
  /draft-0[67]/.test(String($schema)) ? Ajv : Ajv2020;

/** An Ajv keeps all that it has compiled, so none is used twice. */
function compile(schema: Schema): ValidateFunction {
  if ("$async" in schema) throw new Error('unknown keyword: "$async"');
  const ajv = new (ajvFor(schema))({ ...options, meta: false, validateSchema: false });
  return formats.default(ajv).compile(schema);
}

/** What is wrong with each. A model's API refuses the whole request for one invalid schema. */
export function schemaProblems(schemas: Schema[]): (string | null)[] {
  const judges = new Map([Ajv, Ajv2020].map((Kind) => [Kind, new Kind(options)]));
  return schemas.map((schema) => {
    try {
      compile(schema);
      const judge = judges.get(ajvFor(schema));
      judge?.validateSchema({ ...schema, $schema: undefined });
      return judge?.errors?.[0] ? describe(judge.errors[0]) : null;
    } catch (error) {
      return toFailure(error).message.replace(/^strict mode: | ignored(?= in)/g, "");
    }
  });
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
  try {
    if (runInNewContext("validate(args)", { validate, args }, { timeout: checkMs })) return args;
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw invalid(`checking them took over ${checkMs / 1000} s; simplify the schema's "pattern"`);
  }
  throw invalid((validate.errors ?? []).map(describe).join("; "));
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.allowedValues;
  const where = instancePath.slice(1).replaceAll("/", ".") || "they";
  return `${where} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
}
