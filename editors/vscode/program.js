const fs = require("node:fs");
const path = require("node:path");

function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

// The setting alone if it is set; else each folder's environment, the active one, and PATH.
function findProgram(setting, folders, env) {
  const [bin, name] = process.platform === "win32" ? ["Scripts", "rally-lint.exe"] : ["bin", "rally-lint"];
  if (setting) return [path.resolve(folders[0] ?? "", setting)].find(isProgram);
  const environments = [...folders.flatMap((folder) => [".venv", "venv"].map((inner) => path.join(folder, inner))), env.VIRTUAL_ENV];
  const places = [...environments.filter(Boolean).map((folder) => path.join(folder, bin)), ...(env.PATH ?? "").split(path.delimiter)];
  return places.filter(path.isAbsolute).map((folder) => path.join(folder, name)).find(isProgram);
}

module.exports = { findProgram };
