// Aligned utterances: correct words run on as text, and each error stands the reference over the other side.

const EDIT_NAMES = { S: "substitution", D: "deletion", I: "insertion" };
const STEPS_IN_A_ROW = 200;

const { systems, unit } = await loadData();
const list = new PagedList(utteranceRow);
const speakerTest = nameFilter("speaker", systems.flat().map((utterance) => utterance.speaker));

function step(edit, ours, theirs) {
  if (edit !== "C") {
    const sides = [ours, theirs].map((word) => span("", word || "∗"));
    return element("span", { className: `edit ${edit}`, title: EDIT_NAMES[edit] }, sides);
  }
  if (ours === theirs) return ours;
  const title = `counts as correct: ${ours || "nothing"} against ${theirs || "nothing"}`;
  return element("span", { className: "forgiven", title }, ours || theirs);
}

/** A whole recording can be one utterance, which is too much for one row. */
function parts(utterance) {
  const count = Math.ceil(utterance.edits.length / STEPS_IN_A_ROW);
  if (count < 2) return [utterance];
  const [ours, theirs] = [utterance.reference, utterance.hypothesis].map((side) => side.split("\t"));
  return Array.from({ length: count }, (_, index) => {
    const cut = (steps) => steps.slice(index * STEPS_IN_A_ROW, (index + 1) * STEPS_IN_A_ROW);
    const sides = { reference: cut(ours).join("\t"), hypothesis: cut(theirs).join("\t") };
    return { ...utterance, ...sides, edits: cut(utterance.edits), part: `part ${index + 1} of ${count}`, searchable: null };
  });
}

function utteranceRow({ id, part, speaker, start, end, words, errors, edits, reference, hypothesis }) {
  const [ours, theirs] = [reference, hypothesis].map((side) => side.toLowerCase().split("\t"));
  const steps = [...edits].flatMap((edit, at) => [step(edit, ours[at], theirs[at]), " "]);
  const alignment = element("p", { className: "alignment", dir: "auto" }, steps);
  const facts = [speaker, timeSpan(start, end), `${counted(errors, "error")} in ${counted(words, unit)}`];
  return element(
    "li",
    { className: "card", tabIndex: -1 },
    element("div", { className: "heading" }, element("b", {}, id), part, factList(facts)),
    alignment,
  );
}

function searchable(utterance) {
  const { id, reference, hypothesis } = utterance;
  return (utterance.searchable ??= `${id}\n${reference}\n${hypothesis}`.replace(/\t+/g, " ").toLowerCase());
}

function filter() {
  const [isSpeaker, wanted] = [speakerTest(), new RegExp(byId("edit").value)];
  const words = byId("search").value.trim().toLowerCase();
  const matches = (each) =>
    wanted.test(each.edits) && isSpeaker(each.speaker) && (!words || searchable(each).includes(words));
  const shown = systems[byId("system").selectedIndex].filter(matches);
  if (byId("order").value) shown.sort((one, other) => other.errors - one.errors);
  byId("shown").textContent = counted(shown.length, "utterance");
  // The words searched for may run from one part into the next.
  const rows = shown.map(parts).flatMap((all) => (all.some(matches) ? all.filter(matches) : all));
  list.show(rows, "No utterance matches these filters.");
}

byId("filters").oninput = filter;
filter();
