// The start of lesson.js and home.js, which app/pages/bundle.py ends with a call that holds every module's source.

/** @param {Record<string, string>} sources by the specifiers that import them @param {string} main */
// biome-ignore lint/correctness/noUnusedVariables: bundle.py appends the call
function startModules(sources, main) {
  /** @type {Record<string, string>} */
  const imports = {};
  for (const [name, source] of Object.entries(sources)) {
    const named = `${source}\n//# sourceURL=${name.slice(1)}.js`;
    imports[name] = `data:text/javascript;charset=utf-8,${encodeURIComponent(named)}`;
  }
  for (const [type, textContent] of [
    ["importmap", JSON.stringify({ imports })],
    ["module", `import "${main}";`],
  ]) {
    document.head.append(Object.assign(document.createElement("script"), { type, textContent }));
  }

  // A saved page carries BokehJS compressed.
  const bokeh = /** @type {HTMLScriptElement} */ (document.getElementById("bokeh-script"));
  if (bokeh?.dataset.gzip) {
    const bytes = Uint8Array.from(atob(bokeh.dataset.gzip), (character) => character.charCodeAt(0));
    new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text().then((code) => {
      bokeh.src = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    });
  }
}
