import json

import pytest

import conventions
from tests.formats.samples import read, rows, write
from tests.formats.service_samples import SERVICES, WHOLE, amazon, deepgram

MS = 1_000


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("service", SERVICES)
def test_a_services_words_are_read_once_with_their_times_and_speakers(tmp_path, service, indent):
    text = json.dumps(service(), indent=indent)
    path = write(tmp_path, "a.json", text)
    assert rows(path) == [
        ("1", 500 * MS, 1500 * MS, "So alright."),
        ("2", 1500 * MS, 2500 * MS, "Café then?"),
    ]
    assert read(path).tiers[1].words.starts == [1500 * MS, 2000 * MS]
    assert [each.text for each in conventions.normalize(tmp_path)] == ["SO ALRIGHT", "CAFÉ THEN"]

    (found,) = conventions.fix(path, convention="isip", select=["preferred-spelling"])
    assert text.splitlines()[found.line - 1][found.column - 1 :].startswith("alright")
    assert path.read_text() == text


def test_each_of_deepgrams_channels_is_a_side(tmp_path):
    document = deepgram()
    document["results"]["channels"] *= 2
    tiers = read(write(tmp_path, "a.json", json.dumps(document))).tiers
    assert [each.side.audio_channel for each in tiers] == [0, 0, 1, 1]


def test_a_list_that_lacks_a_word_gives_way_to_the_whole_text(tmp_path):
    document = amazon()
    del document["results"]["items"][0]
    path = write(tmp_path, "a.json", json.dumps(document))
    assert rows(path) == [("", None, None, WHOLE)]
    assert "the list of words differs" in read(path).notes[0]


def test_a_time_that_is_none_is_refused_with_its_line(tmp_path):
    text = json.dumps(deepgram(), indent=1).replace('"start": 1.5', '"start": "soon"')
    with pytest.raises(conventions.ReadError, match=r"a\.json:\d\d: .*soon"):
        read(write(tmp_path, "a.json", text))


def test_a_podcasts_body_is_text_but_a_messages_is_not(tmp_path):
    segment = {"speaker": "Ann", "startTime": 0.5, "endTime": 2, "body": "so then"}
    write(tmp_path, "a.json", json.dumps({"version": "1.0.0", "segments": [segment]}, indent=1))
    write(tmp_path, "mail.json", json.dumps([{"to": "Ann", "body": "so then"}]))
    assert [each.text for each in conventions.normalize(tmp_path)] == ["SO THEN"]
