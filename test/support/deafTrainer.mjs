// Loaded before Nestling with --import. When the trainer begins to write the file that DEAF_AT names, it stays busy for
// ever, and so hears no signal.
import fs from "node:fs";

const { openSync, closeSync } = fs;

fs.openSync = (path, ...rest) => {
  const file = openSync(path, ...rest);
  if (!String(path).includes(`.${process.env.DEAF_AT}.`)) return file;
  closeSync(openSync(`${process.env.DEAF_AT}.reached`, "w"));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
};
