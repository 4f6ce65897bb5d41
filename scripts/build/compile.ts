import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { exec } from "../exec.ts";
import { CACHE } from "../paths.ts";
import { ENTRY_FILES } from "./bundle.ts";

const FALLBACK_VERSION = "1.41.0";
const FALLBACK_HOME = join(CACHE, `deno-${FALLBACK_VERSION}`);
const FALLBACK = join(FALLBACK_HOME, "bin/deno");

/**
 * Most runs are short. By default V8 optimises a pattern's bytecode before its first use, compiles it to machine
 * code at its second, and starts with a small young heap; together those cost a hook a third of its own time.
 */
export const V8_FLAGS =
  "--v8-flags=--no-regexp-peephole-optimization,--regexp-tier-up-ticks=100,--min-semi-space-size=8";

/** The launcher's grants. It drops them once the command's worker is up. */
const FLAGS = [
  ...["--quiet", "--no-config", "--no-lock", "--no-check", "--no-prompt", "--unstable-worker-options"],
  ...["--allow-read", "--allow-write", "--allow-net", "--allow-run", "--allow-env", "--allow-sys=uid"],
];

function compileArgs(output: string, entry: string, extra: string[]): string[] {
  const includes = ENTRY_FILES.flatMap((file) => ["--include", file]);
  return ["compile", V8_FLAGS, ...FLAGS, ...extra, ...includes, "--output", output, entry];
}

/** Otherwise the binary loads V8 bytecode from a file in the shared temporary folder, whoever wrote it. */
const NO_CODE_CACHE = "--no-code-cache";

/**
 * Compiles with the running Deno, which downloads its runtime for `target` (default: this machine).
 * False if that download failed; any other failure throws.
 */
export async function compileForRelease(
  bundles: string,
  output: string,
  target?: string,
  entry = "main.js",
): Promise<boolean> {
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: compileArgs(output, entry, [NO_CODE_CACHE, ...target ? ["--target", target] : []]),
    cwd: bundles,
    env: { DENO_NO_PACKAGE_JSON: "1" },
  }).output();
  const message = new TextDecoder().decode(stderr);
  if (success || /base binary|denort/i.test(message)) return success;
  throw new Error(`deno compile failed:\n${message}`);
}

/** Neither Deno's runtime nor the fallback can be had, so no binary can be compiled. */
export class NoRuntime extends Error {}

async function installFallback(): Promise<void> {
  mkdirSync(CACHE, { recursive: true });
  try {
    await exec("micromamba", [
      "create",
      "-y",
      "-q",
      "-p",
      FALLBACK_HOME,
      "-c",
      "conda-forge",
      `deno=${FALLBACK_VERSION}`,
    ]);
  } catch (cause) {
    throw new NoRuntime(
      "Deno's runtime cannot be downloaded, and micromamba could not install the fallback from conda-forge. " +
        "Connect this machine to the network, or install micromamba.",
      { cause },
    );
  }
}

/**
 * Compiles for this machine. Where Deno's runtime cannot be downloaded, conda-forge's Deno 1.41.0 serves
 * as its own runtime. Once installed it is used straight away; delete it to try the download again.
 */
export async function compile(
  bundles: string,
  output: string,
  entry = "main.js",
): Promise<"release" | "fallback"> {
  if (!existsSync(FALLBACK)) {
    if (await compileForRelease(bundles, output, undefined, entry)) return "release";
    console.error(
      `Deno's runtime cannot be downloaded. Installing Deno ${FALLBACK_VERSION} from conda-forge.`,
    );
    await installFallback();
  }
  await exec(FALLBACK, compileArgs(output, entry, ["--unstable-fs"]), {
    cwd: bundles,
    env: { DENORT_BIN: FALLBACK, DENO_TLS_CA_STORE: "system", DENO_NO_PACKAGE_JSON: "1" },
  });
  return "fallback";
}

export const FALLBACK_NOTICE =
  `Built on Deno ${FALLBACK_VERSION}, since the runtime of Deno ${Deno.version.deno} could not be downloaded. ` +
  "This binary is for tests and benchmarks, not for distribution.";
