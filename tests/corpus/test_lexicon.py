import conventions


def test_only_words_are_listed_and_each_once_whatever_its_case(tmp_path):
    path = tmp_path / "a.stm"
    path.write_text(
        "a 1 s 0 1 IGNORE_TIME_SEGMENT_IN_SCORING\na 1 s 1 3 (%HESITATION) zorblat ZORBLAT 747 th-\n"
    )
    assert [each[:3] for each in conventions.missing_words(path)] == [("zorblat", 2, f"{path}:2")]
    (tmp_path / "own.dict").write_text("zorblat\n")
    assert [each.word for each in conventions.missing_words(path, lexicon=tmp_path / "own.dict")] == ["747"]
