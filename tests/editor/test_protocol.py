"""The language server, through pytest-lsp's client."""

import asyncio
import sys
import tomllib

import pytest
import pytest_lsp
from lsprotocol import types

import conventions


def make_client():
    client = pytest_lsp.make_test_lsp_client()
    # lsprotocol mistakes a code action that has a command for the command itself.
    converter = client.protocol._converter
    converter.register_structure_hook(
        types.Command | types.CodeAction, lambda value, _: converter.structure(value, types.CodeAction)
    )
    client.feature(types.WORKSPACE_SEMANTIC_TOKENS_REFRESH)(lambda _: None)
    return client


SERVER = pytest_lsp.ClientServerConfig([sys.executable, "-m", "conventions", "lsp"], make_client)
EVERYWHERE = types.Range(types.Position(0, 0), types.Position(999, 0))


@pytest_lsp.fixture(config=SERVER)
async def client(lsp_client: pytest_lsp.LanguageClient, tmp_path):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities, root_uri=tmp_path.as_uri()))
    yield
    await lsp_client.shutdown_session()
    assert [each.message for each in lsp_client.messages if "Error in server" in each.message] == []


def uri_of(path):
    """As VS Code spells it: a drive is `c%3A`."""
    return path.as_uri().replace(path.drive, path.drive.lower().replace(":", "%3A"), 1)


class Buffer:
    """An open file. As in VS Code, columns count UTF-16 units."""

    def __init__(self, client, path):
        self.client, self.uri, self.version = client, uri_of(path), 1
        self.text = path.read_bytes().decode()
        self.id = types.TextDocumentIdentifier(self.uri)
        item = types.TextDocumentItem(self.uri, "transcript", 1, self.text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, text):
        self.text, self.version = text, self.version + 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def diagnostics(self):
        # Messages are answered in order, so the diagnostics have come once this has.
        await self.hover("")
        return list(self.client.diagnostics.get(self.uri, ()))

    async def shows(self, *codes):
        async with asyncio.timeout(20):
            while [each.code for each in await self.diagnostics()] != list(codes):
                await asyncio.sleep(0.05)

    def after(self, text):
        lines = self.text[: self.text.index(text) + len(text)].split("\n")
        return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)

    async def hover(self, before):
        hover = await self.client.text_document_hover_async(types.HoverParams(self.id, self.after(before)))
        return hover and hover.contents.value

    async def complete(self, before):
        offered = await self.client.text_document_completion_async(
            types.CompletionParams(self.id, self.after(before))
        )
        return offered.items if offered else []

    async def actions(self, *only):
        context = types.CodeActionContext([], only or None)
        return await self.client.text_document_code_action_async(
            types.CodeActionParams(self.id, EVERYWHERE, context)
        )

    async def run(self, action):
        await self.client.workspace_execute_command_async(
            types.ExecuteCommandParams(action.command.command, action.command.arguments)
        )


def edited(text, edits):
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    units = text.encode("utf-16-le")
    for edit in reversed(edits):
        start, end = (
            sum(len(line) + 2 for line in lines[: at.line]) + 2 * at.character
            for at in (edit.range.start, edit.range.end)
        )
        units = units[:start] + edit.new_text.encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le")


async def test_findings_and_fixes_are_placed_in_utf16_units(client, side):
    buffer = Buffer(client, side("yes\fit is", "😀 café it was alright"))
    (found,) = [each for each in await buffer.diagnostics() if each.code == "preferred-spelling"]
    assert found.range == types.Range(buffer.after("it was "), buffer.after("alright"))
    (fix,) = [each for each in await buffer.actions("quickfix") if "all right" in each.title]
    (change,) = fix.edit.document_changes
    assert change.text_document.version == 1
    assert edited(buffer.text, change.edits) == buffer.text.replace("alright", "all right")
    client.text_document_did_close(types.DidCloseTextDocumentParams(buffer.id))
    await buffer.shows()


@pytest.mark.parametrize("is_chosen", [False, True])
async def test_a_fix_is_safe_only_under_a_chosen_convention(client, tmp_path, is_chosen):
    (path := tmp_path / "talk.trn").write_text("it\xa0was fine (ann-1)\n", "utf-8")
    (tmp_path / "conventions.toml").write_text('convention = "nist"' * is_chosen)
    (fix,) = await Buffer(client, path).actions("quickfix")
    assert (fix.is_preferred, "(unsafe)" in fix.title) == (is_chosen, not is_chosen)


async def test_a_half_typed_line_is_marked_and_the_rest_is_still_checked(client, side):
    buffer = Buffer(client, side("it was alright"))
    first, line = buffer.text, "sw1001A-ms98-a-0002 3.00 6.00 so w[ent]- {it} <b_aside> [a/b]"
    for length in range(1, len(line) + 1):
        buffer.type(first + line[:length])
        assert "preferred-spelling" in [each.code for each in await buffer.diagnostics()]
        await buffer.complete(buffer.text)
        await buffer.hover(buffer.text[:-1])
    buffer.type(first + "sw1001A 3")
    problem, _ = await buffer.diagnostics()
    assert problem.range.start.line == 1 and "expected an id" in problem.message
    (fix,) = await buffer.actions()
    assert edited(buffer.text, fix.edit.document_changes[0].edits) == buffer.text.replace(
        "alright", "all right"
    )
    buffer.type("")
    await buffer.shows(None)


async def test_fix_all_does_what_the_command_does_in_the_word_file_too(client, side, word_file):
    path = side("alright we did", "mhm it was alright alright", "on it's own")
    words = word_file(path)
    for each in (path, words):
        each.write_bytes(each.read_bytes().replace(b"\n", b"\r\n"))
    before = [each.read_bytes().decode() for each in (path, words)]
    buffer = Buffer(client, path)
    (fix,) = await buffer.actions("source.fixAll")
    after = [
        edited(text, change.edits) for text, change in zip(before, fix.edit.document_changes, strict=True)
    ]

    # The editor now holds a changed word file that the server cannot see.
    await buffer.run(fix)
    buffer.type(after[0])
    (next_fix,) = await buffer.actions()
    assert len(next_fix.edit.document_changes) == 1 and "stale" in next_fix.title

    conventions.fix(path)
    assert after == [each.read_bytes().decode() for each in (path, words)]
    await buffer.shows("confused-word")


async def test_an_open_word_file_is_checked_against_its_transcript(client, side, word_file):
    path = side("yes it is")
    transcript, words = Buffer(client, path), Buffer(client, word_file(path))
    words.type(words.text.replace(" is", " was").replace("1.000000 2", "1.100000 2"))
    await transcript.shows("word-alignment")
    await words.shows("word-alignment")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("conventions.toml", None),
        ("conventions.toml", "# ours\r\n[rules.gap]\r\ntolerance-seconds = 0.1\r\n"),
        ("pyproject.toml", '# ours\n[tool.conventions]\nwords = "um"\n[tool.other]\n'),
    ],
)
async def test_a_word_is_added_to_the_projects(client, side, tmp_path, name, content):
    config = tmp_path / name
    if content:
        config.write_bytes(content.encode())
    buffer = Buffer(client, side("the sactions was here"))
    (action,) = await buffer.actions()
    await buffer.run(action)
    await buffer.shows()
    settings = tomllib.loads(text := config.read_bytes().decode())
    assert settings.get("tool", {"conventions": settings})["conventions"]["words"][-1] == "sactions"
    assert not content or (
        text.startswith("# ours") and ("\r" in content) == (text.count("\r") == text.count("\n"))
    )


async def test_settings_are_reloaded_without_an_edit(client, side, tmp_path):
    path, config = side("the sactions was alright"), tmp_path / "conventions.toml"
    buffer = Buffer(client, path)
    await buffer.shows("unknown-word", "preferred-spelling")
    config.write_text('lexicon = "words.txt"\n')
    await buffer.shows(None)
    (tmp_path / "words.txt").write_text("the\nsactions\nwas\n")
    await buffer.shows("preferred-spelling")
    conventions.write_baseline(path, tmp_path / "b.json")
    config.write_text('lexicon = "words.txt"\nbaseline = "b.json"\n')
    await buffer.shows()
    assert not await buffer.actions()
    (tmp_path / "b.json").write_text('{"version": 1, "accepted": []}')
    await buffer.shows("preferred-spelling")
    config.write_text('exclude = ["sw*"]\n')
    await buffer.shows()


async def test_hover_and_completion(client, side, tmp_path):
    buffer = Buffer(client, side("[laughter-w[ent]-] to the gov[] governor [no", "[noise] them_"))
    assert (await buffer.hover("[laughter-")).splitlines() == [
        "[laughter-w[ent]-]: a partial word, cut off at its end: only “w” of “went” was said;"
        " said while laughing",
        "SNOR: W-",
        "sw1001A-ms98-a-0001: 4 words in 3.00 s, 1.3 words a second",
    ]
    endings = await buffer.complete("gov[")
    assert "gov[ernment]-" in [each.label for each in endings]
    assert "the gov[ernor]- governor" in edited(buffer.text, [endings[0].text_edit])
    assert [each.label for each in await buffer.complete("governor [no")] == ["[noise]"]
    assert [each.label for each in await buffer.complete("them_")] == ["them_1"]

    (tmp_path / "notes.md").write_text("Alright, no transcript.")
    assert await Buffer(client, tmp_path / "notes.md").diagnostics() == []


async def test_half_a_character_in_an_elan_buffer_is_a_finding(client, side, tmp_path):
    conventions.convert(side("it was alright"), to="eaf", output=tmp_path / "talk.eaf")
    (tmp_path / "conventions.toml").write_text('convention = "isip"')
    buffer = Buffer(client, tmp_path / "talk.eaf")
    buffer.type(buffer.text.replace("it was", "it \ud83d was"))
    assert {"unusual-character", "preferred-spelling"} <= {each.code for each in await buffer.diagnostics()}


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [("a.trn", 'select = ["overlap"]', "`overlap` needs"), ("a.notes", "", "its name is not a transcript's")],
)
async def test_a_file_in_which_nothing_is_checked_is_named_once(client, tmp_path, name, settings, cause):
    (tmp_path / "conventions.toml").write_text(settings)
    (tmp_path / name).write_text("we went (s-1)\n")
    buffer = Buffer(client, tmp_path / name)
    buffer.type("we went home (s-1)\n")
    await buffer.shows()
    (told,) = [each.message for each in client.messages if f"nothing is checked in {name}" in each.message]
    assert cause in told


async def test_completion_offers_the_tags_of_any_markup(client, tmp_path):
    (tmp_path / "conventions.toml").write_text('[tags]\nspans = { unsure = ["{?", "?}"] }\n')
    (tmp_path / "a.txt").write_text("A: So {} we went, gov[ and so\nB: Yes\n")
    buffer = Buffer(client, tmp_path / "a.txt")
    (offered,) = await buffer.complete("So {")
    assert "So {?} we" in edited(buffer.text, [offered.text_edit])
    # Only ISIP's markup writes the unsaid ending.
    assert not any(each.label.startswith("gov") for each in await buffer.complete("gov["))

    typed_comma = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, ",")
    request = types.CompletionParams(buffer.id, buffer.after("went,"), typed_comma)
    assert not await client.text_document_completion_async(request)


async def test_a_projects_layout_makes_a_file_of_any_name_a_transcript(client, tmp_path):
    (tmp_path / "conventions.toml").write_text("convention = 'isip'\nlayout = '{speaker}> {text}'\n")
    (tmp_path / "a.talk").write_text("ann> so\nben> it was alright\n")
    buffer = Buffer(client, tmp_path / "a.talk")
    (found,) = await buffer.diagnostics()
    assert found.range == types.Range(buffer.after("it was "), buffer.after("alright"))
