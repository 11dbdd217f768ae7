"""`conventions segment`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.output import tell, with_progress
from conventions.model.forms import NEEDS_REVIEW
from conventions.segmenting.run import segment
from conventions.support.terminal import counted


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("recording", metavar="AUDIO", help="a WAV, FLAC, MP3, Ogg or NIST SPHERE file")
    add(
        "--output",
        "-o",
        metavar="PATH",
        required=True,
        help="an ISIP file, a .TextGrid, an .eaf, or a folder for one ISIP file a side",
    )
    add("--channel", metavar="A|B|N", help="only this side, or this channel counted from 1")
    flags.add_force(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    options = flags.options_from(arguments)
    options["progress"] = with_progress
    segments = segment(
        arguments.recording, arguments.output, channel=arguments.channel, force=arguments.force, **options
    )
    spoken, uncut = sum(each.is_speech for each in segments), sum(each.needs_review for each in segments)
    review = f" {uncut:,} could not be cut short enough: look for {NEEDS_REVIEW}." if uncut else ""
    tell(f"Wrote {counted(spoken, 'utterance')} to transcribe to {arguments.output}.{review}")
    return 0
