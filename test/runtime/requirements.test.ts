import { expect, test } from "vitest";
import { loadFailure } from "../../server/src/runtime/requirements";

const linux = { platform: "linux", arch: "x64", release: "6.1.0", glibc: "2.36" };
const [REFUSED, ABSENT] = ["ERR_DLOPEN_FAILED", "MODULE_NOT_FOUND"];

test.each([
  [{ platform: "darwin", arch: "arm64", release: "22.6.0" }, REFUSED, /needs macOS 14 or later\. Update macOS/],
  [{ platform: "darwin", arch: "x64", release: "23.0.0" }, ABSENT, /not built for this system\. .*Apple silicon/],
  [{ ...linux, glibc: "2.17" }, REFUSED, /glibc 2\.28 or later, and this system has 2\.17\. Use a container/],
  [{ ...linux, glibc: undefined }, REFUSED, /this system has another C library/],
  [{ platform: "win32", arch: "x64", release: "10.0" }, REFUSED, /Install .* Visual C\+\+ Redistributable for x64/],
  [{ platform: "win32", arch: "arm64", release: "10.0" }, ABSENT, /Install Nestling's package for win32-arm64/],
  [linux, REFUSED, /linux-x64: The loader's words\. Install what that names/],
])("the runtime's failure to load on %o is explained", (system, code, message) => {
  const error = Object.assign(new Error("The loader's words.\r\nA path"), { code });
  expect(loadFailure(error, system).message).toMatch(message);
});
