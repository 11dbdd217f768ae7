"""`conventions segment`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.output import print_message
from conventions.extension.registry import installed
from conventions.segmenting.run import segment
from conventions.support.terminal import counted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("recording", metavar="AUDIO", help="a WAV, FLAC, MP3, Ogg or NIST SPHERE file")
    meaning = "a file, whose name gives its format, or a folder for one file a side"
    flags.add_output(parser, "PATH", meaning, required=True)
    parser.add_argument("--channel", metavar="A|B|N", help="only this side, or this channel counted from 1")
    flags.add_common(parser)


def run(arguments: Namespace) -> None:
    segments = flags.call(segment, arguments)
    spoken, uncut = sum(each.is_speech for each in segments), sum(each.needs_review for each in segments)
    mark = installed().defaults["uncut mark"]
    review = f" {uncut:,} could not be cut short enough: look for {mark}." if uncut else ""
    print_message(f"Wrote {counted(spoken, 'utterance')} to transcribe to {arguments.output}.{review}")
