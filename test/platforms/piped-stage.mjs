import { serve } from "./stage.mjs";

await serve(process.stdin, process.stdout);
