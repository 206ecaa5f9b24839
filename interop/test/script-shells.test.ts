import { describe, it } from "vitest";
import {
  checkGeneratedTables,
  checkHostileText,
  checkOddArguments,
} from "../../packages/inventory/test/hadoop-script/support";

// /bin/sh is dash on Debian, bash in POSIX mode on Red Hat, and BusyBox on Alpine.
describe.each(["/bin/dash", "/bin/bash --posix", "/bin/bash", "/bin/busybox sh"])(
  "the script under %s",
  (command) => {
    const shell = command.split(" ");
    it("answers as the library does", () => checkGeneratedTables(shell, 60));
    it("keeps names and racks as text", () => checkHostileText(shell, 60));
    it("always answers", () => checkOddArguments(shell));
  },
);
