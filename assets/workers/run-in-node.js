// Runs script.py of the working folder in Pyodide, for app/static/pyodide.py.
import { pathToFileURL } from "node:url";

const indexURL = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(`${indexURL}/pyodide.mjs`).href);
try {
  /** @type {Pyodide} */
  const pyodide = await loadPyodide({ indexURL });
  pyodide.mountNodeFS("/build", process.cwd());
  pyodide.runPython("import os, runpy; os.chdir('/build'); runpy.run_path('script.py')");
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
