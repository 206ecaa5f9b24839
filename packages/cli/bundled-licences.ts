import { readdirSync, readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Options } from "tsup";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8"));
  return [`# ${name} ${version} (${license})\n`, ...texts].join("\n");
}

/** The libraries in the bundle ask that their licences go with their code. */
export const bundledLicences: Plugin = {
  name: "bundled-licences",
  setup(build) {
    build.onEnd(async ({ metafile }) => {
      const folders = Object.keys(metafile?.inputs ?? {}).flatMap(
        (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
      );
      await mkdir("dist", { recursive: true });
      await writeFile("dist/LICENSES.txt", [...new Set(folders)].sort().map(noticeOf).join("\n"));
    });
  },
};
