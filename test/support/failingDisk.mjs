// Loaded before Nestling with --import. Halfway through the first checkpoint after epoch 1, the disk fills up (FAULT=ENOSPC) or
// turns read-only (FAULT=EROFS), for every process. Permissions could not do that: root ignores them.
import fs from "node:fs";

const code = process.env.FAULT;
const marker = `${code}.struck`;
const real = { ...fs };
const checkpoints = [];

function failOnceStruck() {
  if (real.existsSync(marker)) throw Object.assign(new Error(`${code}: the disk failed`), { code });
}

fs.openSync = (path, ...rest) => {
  const file = real.openSync(path, ...rest);
  if (/checkpoint.*\.tmp$/.test(String(path))) checkpoints.push(file);
  return file;
};

fs.writeFileSync = (file, ...rest) => {
  failOnceStruck();
  real.writeFileSync(file, ...rest);
  if (checkpoints.length === 3 && real.fstatSync(file).size > 100_000) real.closeSync(real.openSync(marker, "w"));
};

for (const name of ["appendFileSync", ...(code === "EROFS" ? ["renameSync", "unlinkSync"] : [])]) {
  fs[name] = (...args) => (failOnceStruck(), real[name](...args));
}
