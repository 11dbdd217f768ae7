"""`conventions rules`"""

from argparse import ArgumentParser, Namespace

from conventions.checking.pages import rules
from conventions.cli import flags
from conventions.cli.output import emit, emit_json


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_output_format(parser)
    flags.add_selection(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    pages = rules(**flags.options_from(arguments))
    if arguments.output_format == "json":
        emit_json(
            [
                {
                    "name": page.name,
                    "enabled": page.enabled,
                    "severity": page.severity,
                    "summary": page.summary,
                    "options": {setting.key: setting.value for setting in page.settings},
                }
                for page in pages
            ]
        )
        return 0
    width = max(len(page.name) for page in pages)
    for page in sorted(pages, key=lambda page: not page.enabled):
        emit(f"{page.name:{width}}  {page.severity if page.enabled else 'off':7}  {page.summary}\n")
    return 0
