"""Numbers and letter case in the transcripts' language, whether it is named or not."""

import json

import pytest

import conventions
from conventions import ConfigError, fix_text, normalize_text, score_text


def written(text, **options):
    return normalize_text(text, convention="written", **options)


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("fr", "Il est 7 heures", "IL EST SEPT HEURES"),
        ("de", "25", "FÜNFUNDZWANZIG"),
        ("deu", "25", "FÜNFUNDZWANZIG"),
        ("hi", "25 २५", "पच्चीस पच्चीस"),
        ("ar", "25, ٢٥", "خمسة وعشرون خمسة وعشرون"),
        ("de", "1.000 Leute", "EINTAUSEND LEUTE"),
        ("de", "800.000", "ACHTHUNDERTTAUSEND"),
        ("de", "3,5 % und 5 €", "DREI KOMMA FÜNF PROZENT UND FÜNF EURO"),
        ("de", "im Jahr 1999", "IM JAHR NEUNZEHNHUNDERTNEUNUNDNEUNZIG"),
        ("de", "am 3. Mai um 7:30", "AM 3 MAI UM 7:30"),
        ("fr", "10 000, 10\u202f000", "DIX MILLE DIX MILLE"),
        ("en", "10 000", "TEN THOUSAND"),
        ("fr", "le 1er, Dr Roux", "LE PREMIER DR ROUX"),
        ("fr_ch", "70", "SEPTANTE"),
        ("fr-CA", "70", "SOIXANTE-DIX"),
        ("es", "3.5", "3.5"),
        ("hi", "1,00,000", "एक लाख"),
        ("tr", "iyi ışık %25", "İYİ IŞIK YÜZDE YİRMİ BEŞ"),
        ("zh", "2024年 ３０%", "二零二四年 百分之三十"),
        ("yua", "25", "25"),
    ],
)
def test_a_named_language_has_its_own_numbers_and_case(language, text, words):
    assert written(text, language=language) == words


@pytest.mark.parametrize(
    "text",
    [
        *("Il est 7 heures", "Es sind 25 Leute da", "1.000 Leute", "25 años", "मेरे पास 25 किताबें हैं"),
        *("عندي 25 كتابا", "我有 25 个", "ho comprato 3 kg di pane", "Kuulin 25 uutta laulua"),
    ],
)
def test_text_that_is_plainly_not_english_keeps_its_digits(text):
    assert written(text) == text.upper()
    assert fix_text(text, convention="isip", select=["numeral", "abbreviation"], unsafe=True) == text


@pytest.mark.parametrize("text", ["7", "Los Angeles 7", "covid 7", "7 pm est", "José has 7", "7 α particles"])
def test_names_and_symbols_leave_text_english(text):
    assert "SEVEN" in written(text)


def test_a_files_language_serves_its_short_lines_and_a_line_may_have_its_own(cli, tmp_path):
    (tmp_path / "fr.trn").write_text("nous avons vu que le train est à la gare (u-1)\n25 (u-2)\n", "utf-8")
    (tmp_path / "en.trn").write_text(
        "we saw that the train was not at the station (u-1)\n25 (u-2)\nil est 7 heures et je pars (u-3)\n"
    )
    french = cli("normalize", "fr.trn")
    assert french.stdout.endswith("25 (u-2)\n")
    assert "--language" in french.stderr
    assert cli("normalize", "en.trn").stdout.endswith("TWENTY FIVE (u-2)\nIL EST 7 HEURES ET JE PARS (u-3)\n")


def test_the_flag_overrides_the_key_and_the_report_names_the_language(cli, tmp_path):
    (tmp_path / "conventions.toml").write_text('language = "de"\n')
    (tmp_path / "ref.trn").write_text("21 (u-1)\n")
    (tmp_path / "hyp.trn").write_text("vingt et un (u-1)\n")
    assert cli("normalize", "ref.trn").stdout == "EINUNDZWANZIG (u-1)\n"
    result = json.loads(
        cli("score", "ref.trn", "hyp.trn", "--language", "fr", "--output-format", "json").stdout
    )
    assert (result["language"], result["systems"][0]["total"]["wer"]) == ("fr", 0)


@pytest.mark.parametrize("tag", ["french", "f", "fr FR", ""])
def test_a_bad_tag_is_refused(tag):
    with pytest.raises(ConfigError, match="BCP 47"):
        written("7", language=tag)


def test_the_numeral_fix_is_in_the_named_language():
    options = {"convention": "isip", "select": ["numeral"], "unsafe": True}
    assert fix_text("il a 7 ou 10 000 livres", language="fr", **options) == "il a sept ou dix mille livres"
    assert fix_text("about 10 000 books", **options) == "about ten thousand books"


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("tr", "iyi", "İyi"),
        (None, "iyi", "İyi"),
        ("tr", "ışık", "IŞIK"),
        ("fr", "21", "vingt et un"),
        ("fr", "21 pages", "vingt-et-une pages"),
        ("fr", "10 000", "10000"),
        ("fr", "à 7h30", "à sept heures trente"),
        (None, "il a 21 ans", "il a vingt et un ans"),
        ("de", "1.000 Leute", "tausend Leute"),
        ("de", "am 3. Mai", "am dritten Mai"),
        ("de", "E-Mail", "Email"),
        ("ru", "2 книги", "две книги"),
        (None, "2024年", "二零二四年"),
        ("zh", "2024年", "二〇二四年"),
        ("zh", "２０２４年", "2024年"),
        (None, "我有2个", "我有两个"),
        (None, "２５", "25"),
    ],
)
def test_the_same_speech_matches(language, one, other):
    assert (
        conventions.wer(one, other, language=language) == conventions.wer(other, one, language=language) == 0
    )


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        *((each, "1.000 Leute", "1 Leute") for each in ("de", None)),
        *((each, "sır", "sir") for each in ("tr", None)),
        *((each, "Il est 7 heures", "Il est seven heures") for each in ("fr", None)),
        ("de", "schön", "schon"),
        (None, "él lo dijo para la gente", "el lo dijo para la gente"),
        ("es", "porque", "por que"),
        ("fr", "5 €", "5 $"),
        ("de", "1,5", "15"),
    ],
)
def test_different_speech_is_an_error(language, one, other):
    assert conventions.wer(one, other, language=language) > 0
    assert conventions.wer(other, one, language=language) > 0


def test_a_project_names_its_letters_and_keeps_its_case(tmp_path):
    config = tmp_path / "conventions.toml"
    config.write_text('keep-case = true\n[tags]\nletters = ["\'", ":", "7"]\n')
    text = "'o ia ma' ta:ta ka7a ʃɪp Ta"
    assert written(text, config=config) == text
    assert score_text(text, text, config=config).total.errors == 0
    assert score_text(text, "o ia ma' tata ka7a ʃɪp ta", config=config).total.errors == 3


def test_the_french_parliament_gets_no_english_word(tmp_path):
    path = tmp_path / "sitting.txt"
    path.write_text("u1\tLa séance est levée.\nu2\tLe projet de loi 2018-2022, à 15 % et à 3 km.\n", "utf-8")
    assert list(conventions.normalize(path))[1].text == "LE PROJET DE LOI 2018-2022 À 15 % ET À 3 KM"


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("de", "Ähm, er kommt um acht, hm", "ER KOMMT UM ACHT"),
        (None, "er ist nicht da und ich auch nicht", "ER IST NICHT DA UND ICH AUCH NICHT"),
        ("pt-BR", "um homem", "UM HOMEM"),
        ("nl", "eh, er is niets", "ER IS NIETS"),
        ("fr", "euh, eh bien", "EH BIEN"),
        (None, "er, er, um, right", "RIGHT"),
        (None, "Um, I 've got 2, I 've got some", "I 'VE GOT TWO I 'VE GOT SOME"),
        ("en-GB", "er, um, well", "WELL"),
    ],
)
def test_clean_drops_only_the_fillers_of_the_language(language, text, words):
    options = {"style": "clean"} | ({"language": language} if language else {})
    assert written(text, **options) == words
    said = score_text(text, "", **options).total.words
    assert said == len(words.split())


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [("fr", "ma sœur", "ma soeur"), ("fa", "می\u200cروم", "می روم"), ("fa", "می\u200cروم", "میروم")],
)
def test_a_ligature_or_half_space_is_no_error(language, one, other):
    assert conventions.wer([one, other], [other, one], language=language) == 0


@pytest.mark.parametrize("language", ["en", "fr", "ru"])
@pytest.mark.parametrize(
    "address", ["www.Exemple.org", "www.exemple.fr", "ana@exemple.com", "radio4.co.uk/a"]
)
def test_an_address_scores_no_error_in_another_case_or_normalized(language, address):
    others = [address.upper(), address.title(), written(address, language=language)]
    assert conventions.wer([address] * 3 + others, others + [address] * 3, language=language) == 0


@pytest.mark.parametrize("language", ["haw", "sm-WS"])
def test_a_leading_apostrophe_is_a_letter_in_a_polynesian_language(language):
    words = conventions.normalize_text(
        "‘O ia ka 'ohana, 'aloha' 'mahalo nui'", convention="written", language=language
    )
    assert words == "'O IA KA 'OHANA ALOHA MAHALO NUI"
    assert conventions.wer("ka 'ohana", "ka ohana", language=language) == 0.5
