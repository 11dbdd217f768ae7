"""One small file in each format, all with the same words, and a way to open them."""

from conventions.settings.workspace import Workspace

ELAN = """<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0">
<HEADER TIME_UNITS="milliseconds">{header}</HEADER>
<TIME_ORDER>
{slots}
</TIME_ORDER>
{tiers}
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="default" TIME_ALIGNABLE="true"/>
</ANNOTATION_DOCUMENT>
"""


def elan(times, *tiers, header=""):
    slots = [
        f'<TIME_SLOT TIME_SLOT_ID="ts{n}"' + ("/>" if time is None else f' TIME_VALUE="{time}"/>')
        for n, time in enumerate(times)
    ]
    return ELAN.format(header=header, slots="\n".join(slots), tiers="\n".join(tiers))


def elan_tier(name, *annotations, attributes=""):
    """An annotation is (id, first slot, last slot, text), or (id, the id it refers to, text)."""
    lines = []
    for own, *anchor, text in annotations:
        kind, where = "REF_ANNOTATION", f'ANNOTATION_REF="{anchor[0]}"'
        if len(anchor) == 2:
            kind, where = (
                "ALIGNABLE_ANNOTATION",
                'TIME_SLOT_REF1="ts{}" TIME_SLOT_REF2="ts{}"'.format(*anchor),
            )
        value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
        lines.append(f'<ANNOTATION><{kind} ANNOTATION_ID="{own}" {where}>\n{value}</{kind}></ANNOTATION>\n')
    return f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="default" {attributes}>\n{"".join(lines)}</TIER>'


def short_grid(*tiers):
    """A tier is a name and then its labels, each two seconds long."""
    end = 2 * max(len(tier) - 1 for tier in tiers)
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, end, "<exists>", len(tiers)]
    for name, *labels in tiers:
        lines += ['"IntervalTier"', f'"{name}"', 0, end, len(labels)]
        for n, label in enumerate(labels):
            lines += [2 * n, 2 * n + 2 if n < len(labels) - 1 else end, '"' + label.replace('"', '""') + '"']
    return "".join(f"{line}\n" for line in lines)


# Each holds `alright` once, after whatever the format must escape.
SAMPLES = {
    "a.trn": "so é then (s-1)\nwe said alright then (s-2)\n",
    "a.stm": ";; made up\nrec A spk 0 2 <O,en,F> so é then\nrec A spk 2 4 <O,en,F>  we said alright then\n",
    "a.ctm": "rec A 0 1 é 0.5\nrec A 1.00 0.80 alright 0.9\nrec A 2 1 then 1\n",
    "text.txt": "s-1 so é then\ns-2\twe said alright then\n",
    "plain.txt": "So é then.\n\nWe said alright then.\n",
    "turns.txt": "A: So é then. B: We said\n   alright then.\nA: Yes.\n",
    "a.TextGrid": short_grid(("Ann", "so é then", 'item [2] "we"\nsaid alright then')),
    "a.eaf": elan(
        [0, 2000, 4000], elan_tier("Ann", ("a", 0, 1, "é"), ("b", 1, 2, "A&amp;P &#233;\n😀 alright"))
    ),
    "a.jsonl": '{"id": "s", "x": {"text": 0}, "text": "\\"caf\\u00e9\\" \\ud83d\\ude00\\nalright then"}\n',
    "a.csv": 'id,text\ns-1,so é then\ns-2,"we ""said"",\nalright then"\n',
    "a.tsv": 'id\ttext\ns-1\tso "é" then\ns-2\twe "said" alright then\n',
    "text": "s-1 so é then\ns-2 we said alright then\n",
}


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def read(path, **options):
    return Workspace(options).open(path).document


def rows(path, **options):
    return [(each.tier.speaker, each.start, each.end, each.text.strip()) for each in read(path, **options)]
