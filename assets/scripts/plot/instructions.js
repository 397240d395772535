// What a text tells the learner to do, in a picture or a saved file where that cannot be done.

const VERB = String.raw`(?:you can )?(?:drag|click|tap|slide|type|pick|press(?! (?:step|play)))\b`;
// A clause begins a text or follows punctuation, and runs to the next colon or semicolon.
const CLAUSE = new RegExp(String.raw`(?:^|[:;,·]\s+)${VERB}[^:;·]*(?::\s*)?`, "gi");
const SENTENCE =
  /(^\s*|[.?!]\s+)((?:You can (?=drag|click|type)|(?:Drag|Slide|Raise|Click|Type|Pick|Try|Choose|Draw|Add(?= a )|Press(?! Step| Play)) ))/g;

/**
 * "Start: drag me" becomes "Start", and "Drag me: slope 2" becomes "slope 2".
 * @param {string} text a label or a note
 */
export const withoutInstructions = (text) => text.replace(CLAUSE, "").replace(/^[;·]\s*/, "");

/**
 * Sentences are part of an argument, so they stay, and say where they can be followed.
 * @param {string} text
 */
export const inLiveLesson = (text) =>
  text.replace(SENTENCE, (_, before, verb) => `${before}In the live lesson, ${verb.toLowerCase()}`);
