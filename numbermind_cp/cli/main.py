"""The entry point: find the command, and turn every failure into one line and an exit code."""

import sys
import warnings
from importlib import import_module
from typing import Any

import click

from .. import __version__
from ..runtime.errors import InputError, InternalError
from . import exits
from .guard import guard_files
from .output import remark
from .streams import abandon, reader_has_left

# Each is a module of this package with a `command` in it.
COMMANDS = (
    "solve",
    "read",
    "check",
    "count",
    "odds",
    "suggest",
    "strategy",
    "play",
    "explain",
    "generate",
    "compile",
    "decode",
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

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        return name, command and _guarded(command), rest


def _guarded(command: click.Command) -> click.Command:
    def callback(**given: Any) -> Any:
        guard_files(command, given)
        return command.callback and command.callback(**given)

    return click.Command(command.name, callback=callback, params=command.params, help=command.help)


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
        if sys.stdout is None:
            raise InputError("standard output is closed")
        with warnings.catch_warnings(), numbermind.make_context("numbermind", arguments) as context:
            warnings.showwarning = lambda message, *_: remark(str(message))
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
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            abandon(sys.stdout)
        return exits.BROKEN_PIPE if reader_has_left(error) else _fail(str(error), exits.BAD_INPUT)
    except InternalError as error:
        return _fail(str(error), exits.INTERNAL)
    except Exception as error:
        return _fail(f"internal error: {error!r}", exits.INTERNAL)


def _fail(message: str, code: int) -> int:
    remark(f"Error: {' '.join(message.split(chr(10))).replace(chr(9), '')}")
    return code
