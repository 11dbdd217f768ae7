import numpy as np
import pytest

import conventions
from tests.audio.sounds import transcript, write


@pytest.mark.parametrize("folder", ["secret", "secret/corpus/text", "elsewhere"])
@pytest.mark.parametrize("absolute", [True, False])
def test_the_page_does_not_say_where_the_files_were(tmp_path, monkeypatch, folder, absolute):
    corpus = tmp_path / "secret/corpus"
    (corpus / "text").mkdir(parents=True)
    (tmp_path / "elsewhere").mkdir()
    transcript(corpus / "text", (9, "oh alright"))
    (corpus / "text/lost.stm").write_text("lost 1 s 0 20 so we went\n")
    write(corpus / "audio/sw1001.wav", np.zeros(8000))
    (corpus / "conventions.toml").write_text('baseline = "accepted.json"\n')
    (corpus / "accepted.json").write_text('{"version": 1, "accepted": []}')
    monkeypatch.chdir(tmp_path / folder)
    root = corpus if absolute else corpus.relative_to(tmp_path)
    up = "../" * len(folder.split("/")) * (not absolute)
    made = conventions.report(f"{up}{root}/text", "page.html", audio=f"{up}{root}/audio")
    page = (tmp_path / folder / "page.html").read_text()
    assert made.findings and made.errors and "sw1001A-ms98-a-trans.text" in page
    assert tmp_path.name not in page
