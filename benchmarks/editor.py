"""From an edit to published findings on the corpus's longest side, against a cold `check` of that file."""

import asyncio
import time
from pathlib import Path
from statistics import median

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.measure import CONVENTIONS, arguments, measure

# Typed a letter at a time, so that each edit holds a token that the server has not seen.
_TYPED = " and we recieved the w[ent]- zorblatt from Tallahassee alright"


async def _seconds_for_each_edit(path: Path) -> list[float]:
    client = LanguageClient("benchmark", "1")
    published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def receive(params: types.PublishDiagnosticsParams) -> None:
        published.put_nowait(params)

    await client.start_io(str(CONVENTIONS), "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    uri, text = path.as_uri(), path.read_text(encoding="utf-8")
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "", 0, text)))
    await published.get()

    middle, seconds = text.index("\n", len(text) // 2), []
    for version in range(1, len(_TYPED) + 1):
        change = types.TextDocumentContentChangeWholeDocument(
            text[:middle] + _TYPED[:version] + text[middle:]
        )
        document = types.VersionedTextDocumentIdentifier(version, uri)
        started = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        while (answer := await published.get()).version != version:
            pass
        seconds.append(time.perf_counter() - started)
    if not any("`zorblatt`" in each.message for each in answer.diagnostics):
        raise SystemExit("the server did not find the fault that was typed")
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return seconds


def main() -> None:
    given = arguments(__doc__)
    sides = (given.data / "switchboard").resolve().rglob("*-trans.text")
    longest = max(sides, key=lambda path: path.stat().st_size)
    cold = min(measure([CONVENTIONS, "check", longest]).wall for _ in range(given.runs))
    rounds = [asyncio.run(_seconds_for_each_edit(longest)) for _ in range(given.runs)]
    edits = [min(each) for each in zip(*rounds, strict=True)]
    print(f"\nEditing {longest.name}, with its word file and lexicon ({len(edits)} keystrokes)")
    for name, seconds in (
        ("cold check", cold),
        ("edit to findings, median", median(edits)),
        ("edit to findings, slowest", max(edits)),
    ):
        print(f"  {name:34}{seconds:7.3f} s wall ({seconds / cold:6.3f}×)")


if __name__ == "__main__":
    main()
