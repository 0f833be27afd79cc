import { release } from "node:os";
import { codeOf, messageOf, UserError } from "../base/errors";

/** Darwin 23 is macOS 14. */
const LEAST_DARWIN = 23;
const LEAST_GLIBC = "2.28";

export interface System {
  readonly platform: NodeJS.Platform;
  readonly arch: string;
  /** The kernel's version. */
  readonly release: string;
  /** Absent where the C library is another, such as Alpine's musl. */
  readonly glibc?: string;
}

/** Why ONNX Runtime did not load, and what to do. It goes by the system, since the loader's own words vary by language. */
export function loadFailure(error: unknown, system = thisSystem()): UserError {
  const [cause, remedy] = diagnosis(error, system);
  return new UserError(
    `ONNX Runtime does not load on ${system.platform}-${system.arch}: ${cause}.`,
    `${remedy} Lexicon suggestions work without it.`,
  );
}

function diagnosis(error: unknown, { platform, arch, release, glibc }: System): [cause: string, remedy: string] {
  const elsewhere = "or run models on another machine.";
  const loaderSays = messageOf(error)
    .split("\n")[0]!
    .replace(/[.\s]+$/, "");
  const isBuiltFor =
    platform === "darwin" ? arch === "arm64" : /^(linux|win32)-(x64|arm64)$/.test(`${platform}-${arch}`);
  if (!isBuiltFor) {
    return ["it is not built for this system", "Use 64-bit Linux or Windows, or Apple silicon with a native editor."];
  }
  if (platform === "darwin" && parseInt(release) < LEAST_DARWIN) {
    return ["it needs macOS 14 or later", `Update macOS, ${elsewhere}`];
  }
  if (platform === "linux" && (glibc ?? "0").localeCompare(LEAST_GLIBC, "en", { numeric: true }) < 0) {
    const cause = `it needs glibc ${LEAST_GLIBC} or later, and this system has ${glibc ?? "another C library"}`;
    return [cause, `Use a container with Debian 10, Ubuntu 20.04, RHEL 8 or later, ${elsewhere}`];
  }
  if (codeOf(error)?.endsWith("MODULE_NOT_FOUND")) {
    return ["this installation lacks its library", `Install Nestling's package for ${platform}-${arch}.`];
  }
  if (platform === "win32" && codeOf(error) === "ERR_DLOPEN_FAILED") {
    return [
      `the Visual C++ libraries are missing or too old (${loaderSays})`,
      `Install the latest Microsoft Visual C++ Redistributable for ${arch}.`,
    ];
  }
  return [loaderSays, "Install what that names, or install Nestling again."];
}

function thisSystem(): System {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  return { platform: process.platform, arch: process.arch, release: release(), glibc: header.glibcVersionRuntime };
}
