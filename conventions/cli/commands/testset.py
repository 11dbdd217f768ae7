"""`conventions testset audit`, `select` and `variance`"""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any, cast

from conventions.cli import flags
from conventions.cli.output import Notes, emit, emit_json, emit_lines
from conventions.testset import as_text
from conventions.testset.audit import SHORTEST_SENTENCE, audit_testset
from conventions.testset.plan import Plan
from conventions.testset.reader import OWN_OPTIONS, SetOptions
from conventions.testset.select import select_testset
from conventions.testset.variance import split_variance


def add_arguments(parser: ArgumentParser) -> None:
    jobs = parser.add_subparsers(metavar="JOB", required=True)
    for name, summary, add_own, job in (
        ("audit", "Find overlaps with the training set, gaps and imbalance", _audit_arguments, _audit),
        ("select", "Draw a balanced test set", _select_arguments, _select),
        (
            "variance",
            "Split scores' variance by speaker, sentence and repetition",
            _scores_argument,
            _variance,
        ),
    ):
        subparser = jobs.add_parser(name, help=summary, description=f"{summary}.", allow_abbrev=False)
        add_own(subparser)
        flags.add_decimal_mark(subparser)
        flags.add_output_format(subparser)
        flags.add_common(subparser)
        subparser.set_defaults(job=job)


def run(arguments: Namespace) -> int:
    code: int = arguments.job(arguments)
    return code


def _audit_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", metavar="PATH", nargs="+", action="extend", help="speaker lists, tables or transcripts")
    add("--test", metavar="PATH", nargs="+", action="extend", required=True, help="the same, of the test set")
    add(
        "--allow",
        metavar="speakers,sentences",
        type=flags.comma_list,
        action="extend",
        default=[],
        help="what the sets may share",
    )
    meaning = "shorter sentences may be shared (default: %(default)s)"
    add("--min-words", metavar="N", type=int, default=SHORTEST_SENTENCE, help=meaning)
    add("--expect-speakers", metavar="N", type=int, help="the speakers that the test set should have")
    add("--expect-utterances", metavar="N", type=int, help="its utterances in all")
    add("--expect-each", metavar="N", type=int, help="its utterances from each speaker")
    add("--audio", metavar="DIR", help="look for each utterance's audio here")
    _add_tables(parser)


def _select_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    add = parser.add_argument
    add("--output", "-o", metavar="FILE", help="write the table here, as CSV or, if so named, TSV")
    flags.add_force(parser)
    for name, meaning in (
        ("speakers", "how many speakers"),
        ("sentences", "distinct sentences for each"),
        ("seed", "another seed gives another set"),
        ("min_words", "in a sentence"),
        ("max_words", "in a sentence"),
        ("shared", "further sentences that several speakers all say, typically 3"),
        ("shared_by", "the speakers who say them"),
        ("repeated", "speakers who each repeat a further sentence, typically 6"),
        ("takes", "the times that each says it"),
    ):
        flag, meaning = f"--{name.replace('_', '-')}", f"{meaning} (default: %(default)s)"
        add(flag, metavar="N", type=int, default=getattr(Plan, name), help=meaning)
    add("--prompts", action="store_true", help="deal the sentences out for recording, whoever said them")
    add("--closed", action="store_true", help="draw only sentences whose words are all in the lexicon")
    add("--within", metavar="FILE", help="draw only sentences whose words are all in this wider list")
    add("--any-gender", action="store_true", help="do not make the genders equal")
    add("--train", metavar="PATH", action="append", help="keep its speakers and sentences out; repeatable")
    _add_tables(parser)


def _scores_argument(parser: ArgumentParser) -> None:
    meaning = "a table, or the output of `score --details --output-format json`; - for standard input"
    parser.add_argument("scores", metavar="SCORES", help=meaning)


def _add_tables(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("speakers and sentences").add_argument
    add("--speaker-table", metavar="FILE", action="append", help="a row for each speaker: gender and so on")
    add("--utterance-table", metavar="FILE", action="append", help="a row for each id: perplexity and so on")
    for flag, meaning in (
        ("--balance", "columns of numbers to be even across speakers, as perplexity always is"),
        ("--group", "columns that sort speakers into groups, such as dialect"),
    ):
        add(flag, metavar="COLUMN,…", type=flags.comma_list, action="extend", help=meaning)
    add("--style", metavar="NAME|FILE", help="in which words are compared and looked up (default: snor)")


def _set_options(arguments: Namespace) -> SetOptions:
    own: dict[str, Any] = {key: value for key in OWN_OPTIONS if (value := getattr(arguments, key))}
    return cast(SetOptions, {**flags.options_from(arguments), **own})


def _audit(arguments: Namespace) -> int:
    audit = audit_testset(
        arguments.train,
        arguments.test,
        allow=arguments.allow,
        min_words=arguments.min_words,
        expect_speakers=arguments.expect_speakers,
        expect_utterances=arguments.expect_utterances,
        expect_each=arguments.expect_each,
        **_set_options(arguments),
    )
    Notes().tell(audit.notes)
    if arguments.output_format == "json":
        emit_json(audit.as_json())
    else:
        emit_lines(as_text.audit_lines(audit))
    return 1 if audit.failures else 0


def _select(arguments: Namespace) -> int:
    plan = Plan(**{field.name: getattr(arguments, field.name) for field in fields(Plan)})
    selection = select_testset(arguments.paths, plan, train=arguments.train, **_set_options(arguments))
    Notes().tell(selection.notes)
    if arguments.output:
        selection.write(arguments.output, force=arguments.force)
    if arguments.output_format == "json":
        emit_json(selection.as_json())
    elif arguments.output:
        emit_lines(as_text.balance_lines(selection.balance))
    else:
        emit("".join(selection.lines()))
    return 0


def _variance(arguments: Namespace) -> int:
    options = flags.options_from(arguments)
    systems = split_variance(arguments.scores, decimal_mark=arguments.decimal_mark, **options)
    Notes().tell(note for system in systems for note in system.notes)
    if arguments.output_format == "json":
        emit_json({"systems": [system.as_json() for system in systems]})
    else:
        emit_lines(as_text.variance_lines(systems))
    return 0
