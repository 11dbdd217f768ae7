import pickle

import pytest

import conventions
from conventions.settings.workspace import Workspace


def test_a_finding_knows_its_utterance_among_others_alike(tmp_path):
    path = tmp_path / "a.stm"
    path.write_text("a 1 ann 0 1 alright\nb 1 bob 0 1 alright\na 1 ann 0 1 alright\n")
    options = {"convention": "isip", "select": ["preferred-spelling"]}
    findings = pickle.loads(pickle.dumps(conventions.check(path, **options)))
    document = Workspace(options).open(path).document
    assert [each.utterance_in(document).where for each in findings] == [f"{path}:{n}" for n in (1, 2, 3)]


@pytest.mark.parametrize("named", ["trans", "word"])
def test_a_finding_in_a_word_file_has_its_speaker_and_utterance(side, named):
    path = side("so we went", "home again")
    words = path.with_name("sw1001A-ms98-a-word.text")
    rows = ["1 0 1 so", "1 1 2 we", "1 2 3 went", "2 3 3 home", "2 3 6 again"]
    words.write_text("".join(f"sw1001A-ms98-a-000{row}\n" for row in rows))
    if named == "word":
        path.unlink()
        path = words
    (finding,) = conventions.check(path)
    assert (finding.path, finding.line, finding.speaker) == (str(words), 4, "sw1001A")
    assert (finding.utterance, finding.context) == ("sw1001A-ms98-a-0002", "home again")
    assert finding.utterance_in(Workspace({}).open(path).document).text == "home again"
