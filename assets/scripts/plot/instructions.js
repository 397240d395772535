// Takes out of a text what it tells the learner to do, where that cannot be done.

const VERB = String.raw`(?:you can )?(?:drag|click|tap|slide|type|pick|press(?! (?:step|play)))\b`;
// A clause begins a text or follows punctuation, and runs to the next stop, semicolon or colon.
const CLAUSE = new RegExp(String.raw`(?:^|[:;,·]\s+)${VERB}[^:;·]*(?::\s*)?`, "gi");

/**
 * "Start: drag me" becomes "Start", and "Drag me: slope 2" becomes "slope 2".
 * @param {string} text a label or a note
 */
export const withoutInstructions = (text) => text.replace(CLAUSE, "").replace(/^[;·]\s*/, "");
