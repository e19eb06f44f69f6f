"""The entry point: find the command, and turn every failure into one line and an exit code."""

import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from .. import __version__
from ..runtime.errors import InputError, InternalError
from . import exits
from .output import remark

# Each is a module of this package with a `command` in it.
COMMANDS = (
    "solve",
    "check",
    "count",
    "odds",
    "suggest",
    "explain",
    "generate",
    "compile",
    "verify",
    "compare",
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.{cmd_name}").command
        return command


def _show_version(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        from ..runtime.kernel import compiled

        kernels = "compiled" if compiled() else "uncompiled"
        click.echo(f"numbermind {__version__} ({kernels} kernels)")
        ctx.exit()


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether the kernels are compiled.",
)
def numbermind() -> None:
    """Find the secret of a Number Mind puzzle, and prove whether it is the only one."""


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit code."""
    try:
        with numbermind.make_context("numbermind", arguments) as context:
            code = numbermind.invoke(context)
        sys.stdout.flush()
        return int(code or exits.DONE)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        return _fail(error.format_message(), exits.BAD_INPUT)
    except InputError as error:
        return _fail(str(error), exits.BAD_INPUT)
    except KeyboardInterrupt:
        remark("Interrupted.")
        return exits.INTERRUPTED
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return exits.BROKEN_PIPE
    except OSError as error:
        return _fail(str(error), exits.BAD_INPUT)
    except InternalError as error:
        return _fail(str(error), exits.INTERNAL)
    except Exception as error:
        return _fail(f"internal error: {error!r}", exits.INTERNAL)


def main() -> NoReturn:
    # A symbol that the terminal cannot show must not cost the result.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[attr-defined]
    sys.exit(run(sys.argv[1:]))


def _fail(message: str, code: int) -> int:
    remark(f"Error: {' '.join(message.split(chr(10))).replace(chr(9), '')}")
    return code
