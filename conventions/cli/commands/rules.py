"""`conventions rules`"""

from argparse import ArgumentParser, Namespace

from conventions.checking.pages import rules
from conventions.cli import flags
from conventions.cli.output import print_result
from conventions.support.terminal import table


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_output_format(parser)
    flags.add_selection(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> None:
    pages = flags.call(rules, arguments)
    as_json = [
        {key: getattr(page, key) for key in ("name", "enabled", "severity", "summary")}
        | {"options": {setting.key: setting.value for setting in page.settings}}
        for page in pages
    ]
    enabled_first = sorted(pages, key=lambda page: not page.enabled)
    rows = [(page.name, page.severity if page.enabled else "off", page.summary) for page in enabled_first]
    print_result(arguments, as_json, table(rows, "<<<"))
