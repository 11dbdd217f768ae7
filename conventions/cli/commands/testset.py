"""`conventions testset audit`, `select` and `variance`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.output import as_json, print_data, print_notes, print_result
from conventions.testset.as_text import audit_lines, balance_lines, variance_lines
from conventions.testset.audit import SHORTEST_SENTENCE, audit_testset
from conventions.testset.plan import Plan
from conventions.testset.reader import OWN_OPTIONS
from conventions.testset.select import select_testset
from conventions.testset.variance import split_variance


def add_arguments(parser: ArgumentParser) -> None:
    jobs = parser.add_subparsers(metavar="JOB", required=True)
    for name, summary, add_own, job in (
        ("audit", "Find overlaps with the training set, gaps and imbalance", _audit_arguments, _audit),
        ("select", "Draw a balanced test set", _select_arguments, _select),
        ("variance", "Split the variance of scores by its source", _variance_arguments, _variance),
    ):
        subparser = jobs.add_parser(name, help=summary, description=f"{summary}.", allow_abbrev=False)
        add_own(subparser)
        flags.add_decimal_mark(subparser)
        flags.add_output_format(subparser)
        flags.add_common(subparser)
        subparser.set_defaults(job=job)


def run(arguments: Namespace) -> int:
    return int(arguments.job(arguments) or 0)


def _audit_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", metavar="PATH", nargs="+", action="extend", help="speaker lists, tables or transcripts")
    add("--test", metavar="PATH", nargs="+", action="extend", required=True, help="the test set, likewise")
    flags.add_list(parser, "--allow", "speakers,sentences", "what the two sets may share")
    flags.add_number(parser, "--min-words", "shorter sentences may be shared", SHORTEST_SENTENCE)
    flags.add_number(parser, "--expect-speakers", "how many speakers the test set should have")
    flags.add_number(parser, "--expect-utterances", "how many utterances it should have")
    flags.add_number(parser, "--expect-each", "how many utterances it should have from each speaker")
    add("--audio", metavar="DIR", help="look for each utterance's audio here")
    _add_tables(parser)


def _select_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    flags.add_output(parser, "FILE", "write the set to this .csv or .tsv file")
    for name, meaning in (
        ("speakers", "how many speakers"),
        ("sentences", "how many distinct sentences for each speaker"),
        ("seed", "the random seed"),
        ("min_words", "the fewest words in a sentence"),
        ("max_words", "the most words in a sentence"),
        ("shared", "how many extra sentences several speakers all say, typically 3"),
        ("shared_by", "how many speakers say those"),
        ("repeated", "how many speakers repeat one extra sentence, typically 6"),
        ("takes", "how many times each says it"),
    ):
        flags.add_number(parser, f"--{name.replace('_', '-')}", meaning, getattr(Plan, name))
    add = parser.add_argument
    add("--prompts", action="store_true", help="assign the sentences for recording, whoever said them")
    add("--closed", action="store_true", help="draw only sentences whose words are all in the lexicon")
    add("--within", metavar="FILE", help="draw only sentences whose words are all in this word list")
    add("--any-gender", action="store_true", help="do not balance the genders")
    add("--train", metavar="PATH", action="append", help="a training set to stay apart from; repeatable")
    _add_tables(parser)


def _variance_arguments(parser: ArgumentParser) -> None:
    meaning = "a table, or the output of `score --details --output-format json`; - for standard input"
    parser.add_argument("scores", metavar="SCORES", help=meaning)


def _add_tables(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("speakers and sentences")
    add = group.add_argument
    add("--speaker-table", metavar="FILE", action="append", help="a row for each speaker: gender and so on")
    add("--utterance-table", metavar="FILE", action="append", help="a row for each id: perplexity and so on")
    flags.add_list(group, "--balance", "COLUMN,…", "numbers to balance across speakers, besides perplexity")
    flags.add_list(group, "--group", "COLUMN,…", "columns that sort speakers into groups, such as dialect")
    add("--style", metavar="NAME|FILE", help="how to normalize words before comparing them")


def _audit(arguments: Namespace) -> int:
    own = flags.given(arguments, *OWN_OPTIONS)
    audit = flags.call(audit_testset, arguments, train=arguments.train, **own)
    print_notes(*audit.notes)
    print_result(arguments, as_json(audit), audit_lines(audit))
    return 1 if audit.failures else 0


def _select(arguments: Namespace) -> None:
    plan, own = Plan(**flags.given(arguments, *Plan.__annotations__)), flags.given(arguments, *OWN_OPTIONS)
    selection = flags.call(select_testset, arguments, pool=arguments.paths, plan=plan, **own)
    print_notes(*selection.notes)
    if arguments.output:
        selection.write(arguments.output, force=arguments.force)
    if arguments.output or arguments.output_format == "json":
        shown = {key: as_json(getattr(selection, key)) for key in ("utterances", "balance", "notes")}
        print_result(arguments, shown, balance_lines(selection.balance))
    else:
        print_data("".join(selection.lines()))


def _variance(arguments: Namespace) -> None:
    systems = flags.call(split_variance, arguments)
    print_notes(*(note for system in systems for note in system.notes))
    print_result(arguments, {"systems": as_json(systems)}, variance_lines(systems))
