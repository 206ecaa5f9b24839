import type { PlanFile } from "@topo/audit";
import { strToU8, zipSync } from "fflate";
import { download } from "../../parts/download";

const UNIX = 3;

/** A plan's script needs its stages beside it, and has to stay executable. */
function zipOf(files: readonly PlanFile[]) {
  const entries = files.map(({ name, text, executable }) => {
    const mode = executable ? 0o100755 : 0o100644;
    return [name, [strToU8(text), { os: UNIX, attrs: mode << 16 }]];
  });
  return zipSync(Object.fromEntries(entries));
}

export function PlanFiles({ files }: { files: readonly PlanFile[] }) {
  if (files.length === 0) return null;
  return (
    <>
      <button type="button" onClick={() => download("topo-plan.zip", zipOf(files))}>
        Download the plan
      </button>
      <details>
        <summary>Or one file at a time ({files.length})</summary>
        <div class="chips">
          {files.map(({ name, text }) => (
            <button key={name} type="button" onClick={() => download(name, text)}>
              {name}
            </button>
          ))}
        </div>
      </details>
    </>
  );
}
