// Written by `python -m tools.script_types`. Do not edit.
export const SLOT = /\[\[([=>]?)([A-Za-z]\w*(?:\.\d+)?|-?\d[\d.]*(?:e[-+]?\d+)?)\]\]/g;
