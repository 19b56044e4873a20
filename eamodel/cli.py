"""The `eamodel` command. Each job is a module of `eamodel.commands`."""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from eamodel import commands
from eamodel.errors import EAModelError
from eamodel.sources.passwords import may_hold_password, without

DONE, FAILED = 0, 2
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    """A parser that does not repeat a password when it quotes what it rejects."""

    def __init__(self, words: Sequence[str], **options: Any) -> None:
        super().__init__(conflict_handler="resolve", **options)
        self._secrets = [word for word in words if may_hold_password(word)]

    def error(self, message: str) -> NoReturn:
        spellings = [*self._secrets, *(repr(word)[1:-1] for word in self._secrets)]
        super().error(without(spellings, message))


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"eamodel {version('eamodel')}")
        parser.exit()


def command_parsers(
    words: Sequence[str] = (),
) -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """The main parser, and that of each subcommand, for the words that they will be given."""
    parser = _Parser(
        words,
        prog="eamodel",
        description="Analyse Sparx Enterprise Architect models. It only reads, and needs no EA.",
        epilog="Try: eamodel impact --sample Order -o impact.xlsx",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    jobs = parser.add_subparsers(title="jobs", metavar="JOB")
    for found in pkgutil.iter_modules(commands.__path__):
        if not found.name.startswith("_"):
            module = importlib.import_module(f"{commands.__name__}.{found.name}")
            about = module.__doc__ or ""
            job = jobs.add_parser(
                found.name.replace("_", "-"),
                words=words,
                help=about.partition("\n")[0],
                description=about,
                formatter_class=argparse.RawDescriptionHelpFormatter,
            )
            module.configure(job)
            job.set_defaults(run=module.run)
    return parser, dict(jobs.choices)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a job. The exit code is 0 when done, 1 for findings, 2 for unusable input."""
    for stream in (sys.stdout, sys.stderr):
        # Windows would write pipes and files in a code page that lacks arrows and most accents.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser, jobs = command_parsers(words)
    if not words or words[0] not in jobs:
        parser.parse_args(words)
        parser.print_help(sys.stderr)
        return FAILED
    code = DONE
    try:
        options = jobs[words[0]].parse_intermixed_args(words[1:])
        code = options.run(options) or DONE
        sys.stdout.flush()
    except EAModelError as error:
        print(f"eamodel: {error}", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return code
