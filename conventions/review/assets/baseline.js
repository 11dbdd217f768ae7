// The reviewer's decisions: kept in the browser between visits, and saved as a baseline file.

class Decisions {
  /** Each of a baseline's `lines` has an `entry`, and says whether it is `accepted`. */
  constructor(baselines) {
    this.lines = baselines.flatMap((baseline) => baseline.lines);
    for (const line of this.lines) {
      line.reason = line.entry.reason ?? "";
      line.atFirst = line.accepted;
    }
    this.key = `conventions ${byId("data").dataset.digest}`;
    this.atRisk = false;
    this.restore();
    addEventListener("beforeunload", (event) => this.atRisk && event.preventDefault());
  }

  restore() {
    try {
      for (const [index, accepted, reason] of JSON.parse(localStorage.getItem(this.key)) ?? [])
        Object.assign(this.lines[index], { accepted, reason });
    } catch {
      // The browser allows this page no storage; `remember` will notice too.
    }
  }

  remember() {
    const changes = [];
    this.lines.forEach(({ accepted, reason, atFirst, entry }, index) => {
      if (accepted !== atFirst || (accepted && reason !== (entry.reason ?? ""))) changes.push([index, accepted, reason]);
    });
    try {
      localStorage.setItem(this.key, JSON.stringify(changes));
      this.atRisk = false;
    } catch {
      this.atRisk = true;
    }
  }

  save({ name, version, lines }) {
    const accepted = lines.filter((line) => line.accepted).map(entryText);
    const list = accepted.length ? `[\n${accepted.join(",\n")}\n]` : "[]";
    const file = new Blob([`{"version": ${version}, "accepted": ${list}}\n`], { type: "application/json" });
    element("a", { href: URL.createObjectURL(file), download: name }).click();
    return accepted.length;
  }
}

/** Spelled as `check --write-baseline` spells it, so that a diff shows only the decisions. */
function entryText({ entry, reason }) {
  const fields = reason || "reason" in entry ? { ...entry, reason } : entry;
  const isTime = (key) => key === "start" || key === "end";
  const json = (value) => (Array.isArray(value) ? `[${value.map(json).join(", ")}]` : JSON.stringify(value));
  const text = (key, value) => (isTime(key) && Number.isInteger(value) ? value.toFixed(1) : json(value));
  return `{${Object.entries(fields).map(([key, value]) => `${JSON.stringify(key)}: ${text(key, value)}`).join(", ")}}`;
}
