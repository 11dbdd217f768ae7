// The findings: filtering them, showing each in its context, and accepting them.

const { findings, baselines, rules } = await loadData();
for (const finding of findings) finding.line = baselines[finding.baseline].lines[finding.entry];

const decisions = new Decisions(baselines);
const list = new PagedList(findingRow);
const fileTest = nameFilter("file", findings.map((finding) => finding.path));
const speakerTest = nameFilter("speaker", findings.map((finding) => finding.speaker));

/** Messages quote words as Markdown does. */
function withQuotes(message) {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

function context({ previous, before, flagged, after, next }) {
  return element(
    "p",
    { className: "context", dir: "auto" },
    previous && span("neighbour previous", previous),
    before,
    flagged && element("mark", {}, flagged),
    after,
    !(before || flagged || after) && span("remark", "(no text)"),
    next && span("neighbour next", next),
  );
}

function remedy({ fix, advice }) {
  if (!fix) return advice && element("p", { className: "remark" }, withQuotes(advice));
  const change = fix.replacement ? element("ins", {}, fix.replacement) : "remove it";
  const label = fix.safety === "safe" ? "Fix: " : "Possible fix: ";
  return element("p", { className: "remark" }, label, change, advice && ["; ", ...withQuotes(advice)]);
}

function findingRow(finding) {
  const { line, clip } = finding;
  const box = element("input", { type: "checkbox", checked: line.accepted });
  box.ariaLabel = `Accept ${finding.rule}: ${finding.message}`;
  const reason = element("input", { type: "text", className: "reason", placeholder: "Reason", value: line.reason });
  reason.ariaLabel = "Reason for accepting";
  box.onchange = reason.oninput = () => {
    Object.assign(line, { accepted: box.checked, reason: reason.value.trim() });
    decided();
  };
  const facts = [`${finding.path}:${finding.place}`, finding.speaker, finding.utterance, timeSpan(finding.start, finding.end)];
  return element(
    "li",
    { className: "card finding" },
    element(
      "div",
      { className: "heading" },
      element("span", { className: `rule ${finding.severity}`, title: rules[finding.rule] }, finding.rule),
      span("message", withQuotes(finding.message)),
      element("label", { className: "accept" }, box, "Accept"),
    ),
    context(finding),
    clip && waveform(clip),
    finding.no_clip && element("p", { className: "remark no-clip" }, `No clip: ${finding.no_clip}.`),
    element("div", { className: "footing" }, remedy(finding), factList(facts)),
    reason,
  );
}

function searchable(finding) {
  const { before, flagged, after, message, utterance } = finding;
  return (finding.searchable ??= `${before}${flagged}${after}\n${message}\n${utterance}`.toLowerCase());
}

function filter() {
  const [isFile, isSpeaker, status] = [fileTest(), speakerTest(), byId("status").value];
  const words = byId("search").value.trim().toLowerCase();
  const ofAnyRule = findings.filter(
    (finding) =>
      (status === "all" || finding.line.accepted === (status === "accepted")) &&
      isFile(finding.path) &&
      isSpeaker(finding.speaker) &&
      (!words || searchable(finding).includes(words)),
  );
  const counts = new Map([["", ofAnyRule.length]]);
  for (const { rule } of ofAnyRule) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  for (const radio of byId("rules").querySelectorAll("input"))
    radio.parentNode.querySelector(".count").textContent = number(counts.get(radio.value) ?? 0);

  const rule = byId("rules").querySelector(":checked").value;
  const shown = rule ? ofAnyRule.filter((finding) => finding.rule === rule) : ofAnyRule;
  byId("shown").textContent = counted(shown.length, "finding");
  const allAccepted = status === "open" && findings.every((finding) => finding.line.accepted);
  const whenEmpty = allAccepted ? "Every finding is accepted." : "No finding matches these filters.";
  list.show(shown, findings.length ? whenEmpty : "No findings. These transcripts keep their convention.");
  showProgress();
}

function showProgress() {
  const accepted = findings.filter((finding) => finding.line.accepted).length;
  byId("progress").textContent = `${number(accepted)} of ${number(findings.length)} accepted`;
  byId("accept-all").disabled = list.items.every((finding) => finding.line.accepted);
  byId("reopen-all").disabled = !list.items.some((finding) => finding.line.accepted);
}

function decided() {
  decisions.remember();
  byId("saved").replaceChildren();
  showProgress();
}

function decideAll(accepted) {
  const reason = byId("shared-reason").value.trim();
  for (const { line } of list.items) {
    if (accepted && !line.accepted && reason) line.reason = reason;
    line.accepted = accepted;
  }
  list.draw();
  decided();
  // The button just pressed is disabled now, and would drop the keyboard's focus.
  byId(accepted ? "reopen-all" : "accept-all").focus();
}

function save(baseline) {
  const count = decisions.save(baseline);
  const advice = `Saved ${counted(count, "accepted finding")}. Put the download at \`${baseline.path}\` \
(relative to the folder where this report was made), and run \`conventions check\` with that as its \`--baseline\`.`;
  byId("saved").replaceChildren(...withQuotes(advice));
}

list.keys.r = (row) => {
  const box = row?.querySelector("[type=checkbox]");
  if (box && !box.checked) box.click();
  row?.querySelector(".reason")?.focus();
};
list.keys.p = (row) => {
  const player = row?.querySelector("audio");
  player?.[player.paused ? "play" : "pause"]();
};
byId("filters").oninput = filter;
byId("accept-all").onclick = () => decideAll(true);
byId("reopen-all").onclick = () => decideAll(false);
document.querySelectorAll(".save").forEach((button, index) => (button.onclick = () => save(baselines[index])));
filter();
