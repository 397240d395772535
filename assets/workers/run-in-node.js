// Runs script.py of the working folder in Pyodide, for app/static/pyodide.py.
import { pathToFileURL } from "node:url";

const indexURL = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(`${indexURL}/pyodide.mjs`).href);
try {
  /** @type {Pyodide} */
  const pyodide = await loadPyodide({ indexURL, env: { PYTHONNODEBUGRANGES: "1" } }); // smaller bytecode
  pyodide.mountNodeFS("/build", process.cwd());
  pyodide.runPython(
    "import os; os.chdir('/build'); exec(compile(open('script.py', 'rb').read(), 'script.py', 'exec'))",
  );
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
