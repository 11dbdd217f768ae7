"""A linter, normalizer and scorer for speech transcripts. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING

from conventions.support.version import __version__ as __version__

if TYPE_CHECKING:
    from conventions.checking.accepting import write_baseline as write_baseline
    from conventions.checking.pages import explain as explain
    from conventions.checking.pages import rules as rules
    from conventions.checking.run import check as check
    from conventions.checking.run import check_text as check_text
    from conventions.checking.run import fix as fix
    from conventions.checking.run import fix_text as fix_text
    from conventions.converting.run import convert as convert
    from conventions.corpus.missing_words import missing_words as missing_words
    from conventions.corpus.starter import starting_configuration as starting_configuration
    from conventions.corpus.stats import stats as stats
    from conventions.corpus.work_log import work_stats as work_stats
    from conventions.model.findings import Finding as Finding
    from conventions.model.forms import Form as Form
    from conventions.model.forms import Kind as Kind
    from conventions.normalizing.run import normalize as normalize
    from conventions.normalizing.run import normalize_text as normalize_text
    from conventions.normalizing.run import parse as parse
    from conventions.normalizing.run import write_normalized as write_normalized
    from conventions.review.alignments import report_alignments as report_alignments
    from conventions.review.release import report as report
    from conventions.scoring.compare.run import Comparison as Comparison
    from conventions.scoring.compare.run import compare as compare
    from conventions.scoring.results import Score as Score
    from conventions.scoring.run import score as score
    from conventions.segmenting.run import Segment as Segment
    from conventions.segmenting.run import segment as segment
    from conventions.support.errors import ConfigError as ConfigError
    from conventions.support.errors import ContentError as ContentError
    from conventions.support.errors import ConventionsError as ConventionsError
    from conventions.support.errors import ReadError as ReadError
    from conventions.support.errors import WriteError as WriteError
    from conventions.testset.audit import audit_testset as audit_testset
    from conventions.testset.plan import Plan as Plan
    from conventions.testset.select import select_testset as select_testset
    from conventions.testset.variance import split_variance as split_variance
    from conventions.testset.variance import variance_of as variance_of
else:
    # Each name is imported on first use, so that no job pays for another's libraries.
    _MODULES = {
        "checking.accepting": "write_baseline",
        "segmenting.run": "Segment segment",
        "checking.pages": "explain rules",
        "checking.run": "check check_text fix fix_text",
        "converting.run": "convert",
        "corpus.missing_words": "missing_words",
        "corpus.starter": "starting_configuration",
        "corpus.stats": "stats",
        "corpus.work_log": "work_stats",
        "support.errors": "ConfigError ContentError ConventionsError ReadError WriteError",
        "model.findings": "Finding",
        "model.forms": "Form Kind",
        "normalizing.run": "normalize normalize_text parse write_normalized",
        "review.alignments": "report_alignments",
        "review.release": "report",
        "scoring.compare.run": "Comparison compare",
        "scoring.results": "Score",
        "scoring.run": "score",
        "testset.audit": "audit_testset",
        "testset.plan": "Plan",
        "testset.select": "select_testset",
        "testset.variance": "split_variance variance_of",
    }
    _HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'conventions' has no attribute {name!r}")
        globals()[name] = found = getattr(import_module(f"conventions.{_HOMES[name]}"), name)
        return found

    def __dir__():
        return __all__
