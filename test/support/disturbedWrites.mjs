// Loaded before Nestling with --import. FAULT names what disturbs its writing.
import fs from "node:fs";

const { openSync, renameSync } = fs;
const { now } = Date;
const isTemporary = (path) => String(path).endsWith(".tmp");
let count = 0;

const faults = {
  /** On Windows, a minute into the command, a virus scanner holds each new file for a moment. */
  scanner() {
    Object.defineProperty(process, "platform", { value: "win32" });
    fs.openSync = (path, ...rest) => {
      if (isTemporary(path)) Date.now = () => now() + 60_000;
      return openSync(path, ...rest);
    };
    fs.renameSync = (...paths) => {
      if (++count % 3 !== 0) throw Object.assign(new Error("EPERM"), { code: "EPERM" });
      renameSync(...paths);
    };
  },
  "interrupt while writing"() {
    fs.openSync = (path, ...rest) => {
      if (isTemporary(path) && ++count === 2) process.kill(process.pid, "SIGINT");
      return openSync(path, ...rest);
    };
  },
  "interrupt while renaming"() {
    fs.renameSync = (...paths) => {
      if (++count === 2) process.kill(process.pid, "SIGINT");
      renameSync(...paths);
    };
  },
};

faults[process.env.FAULT]();
