"""Real models, other kinds of model, and what users get when a model cannot be had."""

import asyncio
import json
import shutil
import sys

import numpy as np
import pytest
import pytest_lsp
import soundfile
from lsprotocol import types

import conventions
from conventions.audio.listening import models
from conventions.audio.listening.store import Store

LISTEN = "--audio", ".", "--listen", "--convention", "written", "--select", "mistranscription"


def check(transcript, model, **options):
    options |= {"audio": transcript.parent, "listen": True, "model": model, "convention": "written"}
    return conventions.check(transcript, select=["mistranscription"], **options)


def test_the_command_finds_errors_in_real_speech_and_then_needs_no_model(cli, clip, small_model, tmp_path):
    manifest = clip("So I push this pillow.")
    command = "check", manifest.name, *LISTEN, "--model", small_model
    result = cli(*command, "--output-format", "json", "--sort", "confidence")
    found = json.loads(result.stdout)
    assert sorted(each["fix"]["replacement"] for each in found) == ["I did", "fellow"]
    assert found[0]["confidence"] >= found[1]["confidence"]
    assert all(0 < each["time"] < 3 for each in found)

    again = cli(*command, "--fix", "--unsafe-fixes", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (again.returncode, json.loads(manifest.read_text())["text"]) == (0, "So I did push this fellow.")
    assert "rapidfuzz" in again.stderr
    assert "torch" not in again.stderr

    clip("So I did push this pillow.")
    assert cli("report", *command[1:], "-o", "page.html").returncode == 0
    assert "fellow" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_real_speech_is_heard_at_any_rate_and_on_its_own_channel(clip, small_model, tmp_path):
    import soxr

    samples, rate = soundfile.read(clip("").with_name("clip.ogg"))
    samples = np.pad(soxr.resample(samples, rate, 44_100), (20 * 44_100, 0))
    soundfile.write(tmp_path / "talk.flac", np.stack([samples * 0, samples], 1), 44_100)
    (transcript := tmp_path / "talk.stm").write_text("talk B ann 20 22.4 so i did push this pillow\n")
    (finding,) = check(transcript, small_model)
    assert (finding.fix.replacement, 21 < finding.details["time"] < 22.4) == ("fellow", True)


async def test_the_editor_listens_in_the_background_and_judges_each_edit(clip, small_model):
    manifest, client = clip("so i did push this pillow"), pytest_lsp.make_test_lsp_client()
    flags = "--audio", str(manifest.parent), *LISTEN[2:], "--model", small_model
    await client.start_io(sys.executable, "-m", "conventions", "lsp", *flags, "--format", "jsonl")
    await client.initialize_session(
        types.InitializeParams(pytest_lsp.client_capabilities("visual-studio-code"))
    )
    uri, text = manifest.as_uri(), manifest.read_text()

    async def marks():
        await asyncio.wait_for(client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 300)
        return [each.message.partition(" (")[0] for each in client.diagnostics[uri]]

    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "json", 1, text))
    )
    assert await marks() == []
    assert await marks() == ["heard `fellow`, not `pillow`"]
    for version, (word, expected) in enumerate([("fellow", []), ("cart", ["heard `fellow`, not `cart`"])], 2):
        change = types.TextDocumentContentChangeWholeDocument(text.replace("pillow", word))
        document = types.VersionedTextDocumentIdentifier(version, uri)
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        assert await marks() == expected
    assert sum("listening to clip.ogg" in each.message for each in client.messages) == 1
    await client.shutdown_session()
    await client.stop()


def test_the_size_is_stated_before_the_weights_are_fetched(small_model, tmp_path, monkeypatch):
    from huggingface_hub import constants

    class Stated(BaseException):
        pass

    def stop(message):
        raise Stated(message)

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(Stated, match=rf"{small_model} \(378 MB\)"):
        models.download(small_model, stop)
    assert not list(tmp_path.rglob("*.safetensors"))
    assert models.local_model(small_model, Store()) is None


@pytest.fixture
def subword_model(transformers, tmp_path):
    """An untrained model of the default's kind, with cased and punctuated pieces, and layers as wide."""
    import tokenizers
    import torch

    pieces = ["<unk>", "▁the", "▁The", "▁", "s", "é", "t", ".", "'", "<pad>"]
    inner = tokenizers.Tokenizer(tokenizers.models.BPE({each: at for at, each in enumerate(pieces)}, []))
    inner.decoder = tokenizers.decoders.Metaspace()
    folder = tmp_path / ".model"
    transformers.ParakeetTokenizer(
        tokenizer_object=inner, pad_token="<pad>", unk_token="<unk>"
    ).save_pretrained(folder)
    transformers.ParakeetFeatureExtractor().save_pretrained(folder)
    encoder = {
        "hidden_size": 512,
        "intermediate_size": 512,
        "num_hidden_layers": 2,
        "subsampling_conv_channels": 8,
    }
    torch.manual_seed(0)
    config = transformers.ParakeetCTCConfig(vocab_size=len(pieces), pad_token_id=9, encoder_config=encoder)
    transformers.ParakeetForCTC(config).save_pretrained(folder)
    return models.local_model(str(folder), Store())


def test_eight_bits_give_nearly_what_transformers_does(subword_model, transformers):
    import torch

    from conventions.audio.listening.network import Network, model_threads
    from conventions.audio.listening.windows import Window

    with model_threads(2) as threads:
        network = Network(subword_model, "cpu", threads)
    assert network.pieces == ["", " the", " ", "s", "é", "t", "'"]
    exact = transformers.AutoModelForCTC.from_pretrained(subword_model.folder).eval()
    samples = np.random.default_rng(0).standard_normal(64_000, np.float32)
    long, short = (Window(samples[: n * 160], np.arange(n) * 10_000, range(n)) for n in (400, 250))
    first, frames = network.hear(short), network.hear(long)
    # What was heard before makes no difference, though the shorter window now reuses the longer's positions.
    assert network.hear(short).tobytes() == first.tobytes()

    features = transformers.ParakeetFeatureExtractor()(samples, sampling_rate=16_000, return_tensors="pt")
    with torch.inference_mode():
        chances = exact(features["input_features"]).logits[0].softmax(-1)
    ours = frames["scores"][frames["pieces"] == 1]
    assert ours == pytest.approx(chances[:, 1:3].sum(1).log().numpy(), abs=0.03)
    assert np.ptp(ours) > 0.15


def test_a_gpu_hears_what_transformers_does_on_the_processor(subword_model, transformers):
    import torch

    from conventions.audio.listening.network import Network, model_threads
    from conventions.audio.listening.windows import Window

    if not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    samples = np.random.default_rng(0).standard_normal(64_000, np.float32)
    with model_threads(2) as threads:
        network = Network(subword_model, "cuda", threads)
        (frames,) = threads.map(network.hear, [Window(samples, np.arange(400) * 10_000, range(400))])
    features = transformers.ParakeetFeatureExtractor()(samples, sampling_rate=16_000, return_tensors="pt")
    exact = transformers.AutoModelForCTC.from_pretrained(subword_model.folder).eval()
    with torch.inference_mode():
        chances = exact(features["input_features"]).logits[0].softmax(-1)
    ours = frames["scores"][frames["pieces"] == 1]
    assert ours == pytest.approx(chances[:, 1:3].sum(1).log().numpy(), abs=0.01)


def test_a_models_own_code_is_never_run(toy_model, recording, tmp_path):
    folder = shutil.copytree(toy_model, tmp_path / ".model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nclass Own: pass\n")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Own", "AutoModelForCTC": "own.Own"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(conventions.ConfigError, match="cannot be loaded as a CTC model"):
        check(recording(), folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", '{"architectures": ["WhisperForConditionalGeneration"]}', "needs a CTC model"),
        ("config.json", "{", "config.json is missing or damaged"),
        ("model.safetensors", None, "has no weights"),
        ("model.safetensors", "cut short", "cannot be loaded"),
    ],
)
def test_a_folder_that_is_no_model_is_named_with_the_cause(
    toy_model, recording, tmp_path, file, content, cause
):
    path = shutil.copytree(toy_model, tmp_path / ".model") / file
    path.write_text(content) if content else path.unlink()
    with pytest.raises(conventions.ConfigError, match=f"--model .*model: .*{cause}"):
        check(recording(), path.parent)


def test_a_model_that_was_never_trained_to_transcribe_is_refused(
    toy_model, recording, transformers, tmp_path
):
    folder = shutil.copytree(toy_model, tmp_path / ".model")
    transformers.Wav2Vec2Model.from_pretrained(toy_model).save_pretrained(tmp_path / ".bare")
    shutil.copy(tmp_path / ".bare" / "model.safetensors", folder)
    with pytest.raises(conventions.ConfigError, match="no weights for `lm_head"):
        check(recording(), folder)


@pytest.mark.parametrize("device", ["cuda:99", "gpu", "meta"])
def test_a_device_that_cannot_be_used_is_an_error(toy_model, recording, device):
    with pytest.raises(conventions.ConfigError, match=f"--device {device}: cannot be used"):
        check(recording(), toy_model, device=device)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--listen"], "--listen needs the recordings"),
        (["--audio", ".", "--model", "owner/model"], "--model is for --listen"),
        (["--audio", ".", "--listen", "--model", "./no/such/folder"], "there is no such folder"),
        (["--audio", ".", "--listen", "--model", "owner/model"], "cannot be downloaded"),
        (["--audio", ".", "--listen", "--language", "de"], "name a CTC model for the language"),
        (["--audio", ".", "--select", "mistranscription"], "needs --audio and --listen"),
    ],
)
def test_flags_that_cannot_be_met_are_an_error(cli, recording, transformers, flags, message):
    result = cli("check", recording(), *flags, env={"HF_HUB_OFFLINE": "1"})
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_without_the_extra_the_error_gives_a_command(recording, monkeypatch):
    monkeypatch.setattr(models, "find_spec", lambda name: None)
    with pytest.raises(
        conventions.ConfigError, match=r"needs the `listen` extra; install it with: .*pip install"
    ) as error:
        check(recording(), "owner/model")
    assert "transcription-conventions" not in str(error.value)


def test_without_the_flag_nothing_of_this_is_imported(cli, recording):
    imported = cli("check", recording(), "--audio", ".", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "conventions.audio.track_reader" in imported
    assert [
        name for name in ("audio.listening", "_listening", "torch", "huggingface") if name in imported
    ] == []
