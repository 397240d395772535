// What app/static/site.py puts in front of the workers' scripts.
declare const PARTS: { loader: string; module: string; lock: string; packed: Record<string, string>; bytes: number };
declare const OFFLINE: { build: string; files: string[]; pages: string[] };

// app/static/host.py
interface Host {
  visit(version: string): unknown;
  answer(visit: unknown, request: string): string;
  qr_code(link: string): string;
}

// The parts of Pyodide and Node.js that are used. Neither is a dependency of the checks.
interface Pyodide {
  runPython(code: string): (content: Uint8Array) => void;
  pyimport(name: string): Record<string, () => unknown>;
  mountNodeFS(path: string, hostPath: string): void;
}
declare const process: { argv: string[]; exitCode: number; cwd(): string };
declare module "node:url" {
  export function pathToFileURL(path: string): URL;
}
