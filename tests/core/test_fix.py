import codecs
import stat

import pytest

from conventions import check, check_text, fix, fix_text
from conventions.checking.checker import Checker
from conventions.checking.fixer import fix as fix_in_memory
from conventions.io.outputs import save_sources
from conventions.settings.workspace import Workspace
from conventions.support.errors import WriteError

TEXT = "sw1001A-ms98-a-0001  0.0\t3.0 a café is {}  {}sw1001A-ms98-a-0002 3.0 6.0 so then"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "latin-1"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_fix_changes_only_its_own_bytes(tmp_path, mark, encoding, line_end):
    path = tmp_path / "sw1001A-ms98-a-trans.text"
    path.write_bytes(mark + TEXT.format("alright", line_end).encode(encoding))
    assert fix(path, encoding="utf-8" if mark else encoding) == []
    assert path.read_bytes() == mark + TEXT.format("all right", line_end).encode(encoding)


def test_a_fix_keeps_the_mode_and_the_symbolic_link(side, tmp_path):
    path = side("so alright")
    target = path.rename(tmp_path / "stored")
    target.chmod(0o640)
    path.symlink_to(target)
    fix(path)
    assert path.is_symlink()
    assert "all right" in target.read_text()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_file_that_changed_meanwhile_is_refused(side, tmp_path):
    path = side("so alright")
    checker = Checker(Workspace({}))
    fixed = fix_in_memory(checker.workspace.open(path), checker)
    newer = side("typed since then").read_text()
    with pytest.raises(WriteError, match="changed while"):
        save_sources(fixed.sources)
    assert path.read_text() == newer
    assert list(tmp_path.iterdir()) == [path]


def test_diff_shows_the_fix_and_changes_nothing(cli, side):
    path = side("so alright")
    before = path.read_text()
    result = cli("check", "--diff", path.name)
    assert result.returncode == 1
    assert f"-{before}+{before.replace('alright', 'all right')}" in result.stdout
    assert path.read_text() == before


class TestWordFile:
    @pytest.fixture
    def words(self, tmp_path):
        def write(*rows):
            path = tmp_path / "sw1001A-ms98-a-word.text"
            path.write_bytes("".join(f"sw1001A-ms98-a-0001\t{row}\r\n" for row in rows).encode())
            return path

        return write

    def test_a_split_word_shares_its_time(self, side, words):
        path, word_file = side("so alright"), words("0.00 1.40 so", "1.40 3.00 alright")
        assert fix(path) == []
        fixed = word_file.read_bytes()
        assert fixed == words("0.00 1.40 so", "1.40 2.000000 all", "2.000000 3.00 right").read_bytes()

    def test_joined_words_take_both_their_times(self, side, words):
        path, word_file = side("some one came"), words("0.0 1.0 some", "1.0 2.0 one", "2.0 3.0 came")
        assert fix(path, unsafe=True) == []
        assert [line.split()[3] for line in word_file.read_text().splitlines()] == ["someone", "came"]

    def test_one_that_cannot_follow_is_called_stale(self, cli, side, words):
        path, word_file = side("so alright"), words("0.0 1.0 so", "1.0 3.0 different")
        before = word_file.read_bytes()
        assert "is now stale" in cli("check", "--fix", path).stderr
        assert word_file.read_bytes() == before
        assert [finding.rule for finding in check(path)] == ["word-alignment"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("@N\x02-", {"convention": "ldc"}),
        ("B:W\x13é:", {"format": "turns", "convention": "ldc"}),
        ("p A 0 0 e\np A 0 0 \x05\x05", {"format": "ctm", "convention": "nist"}),
        ("[silence\v] (a-1)\n[silence] (a-2)", {"format": "trn", "convention": "callhome"}),
    ],
)
def test_fixes_settle_around_control_characters(text, options):
    assert not [each for each in check_text(fix_text(text, unsafe=True, **options), **options) if each.fix]
