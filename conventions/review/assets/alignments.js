// Aligned utterances: correct words run on as text, and each error stands the reference over the other side.

const EDIT_NAMES = { S: "substitution", D: "deletion", I: "insertion" };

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

function utteranceRow({ id, speaker, start, end, words, errors, edits, reference, hypothesis }) {
  const [ours, theirs] = [reference, hypothesis].map((side) => side.toLowerCase().split("\t"));
  const steps = [...edits].flatMap((edit, at) => [step(edit, ours[at], theirs[at]), " "]);
  const alignment = element("p", { className: "alignment", dir: "auto" }, steps);
  alignment.normalize();
  const facts = [speaker, timeSpan(start, end), `${counted(errors, "error")} in ${counted(words, unit)}`];
  return element(
    "li",
    { className: "card", tabIndex: -1 },
    element("div", { className: "heading" }, element("b", {}, id), span("facts", facts.map((fact) => fact && span("", fact)))),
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
  const shown = systems[byId("system").selectedIndex].filter(
    (each) => wanted.test(each.edits) && isSpeaker(each.speaker) && (!words || searchable(each).includes(words)),
  );
  if (byId("order").value) shown.sort((one, other) => other.errors - one.errors);
  byId("shown").textContent = counted(shown.length, "utterance");
  list.show(shown, "No utterance matches these filters.");
}

byId("filters").oninput = filter;
filter();
