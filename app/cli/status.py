"""A refusal is one message and an exit status, never a traceback."""

from collections.abc import Callable

from algorithms.errors import InputError, describe
from app.cli.cluster import on_the_cluster
from app.cli.terminal import Terminal


def exit_status(command: Callable[[Terminal], object], scheduler: str | None = None) -> int:
    terminal = Terminal()
    try:
        with on_the_cluster(scheduler, terminal):
            command(terminal)
    except (InputError, OSError, MemoryError) as error:
        terminal.say(f"stratiscope: {describe(error)}")
        return 1
    except KeyboardInterrupt:
        terminal.say("stratiscope: interrupted")
        return 130
    return 0
