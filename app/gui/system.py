"""Find out whether a window can open, before Qt aborts the process over it."""

import ctypes
import os
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-randr0 libxcb-xkb1"
)
_FEDORA_PACKAGES = (
    "mesa-libEGL mesa-libGL dbus-libs fontconfig libxkbcommon-x11 xcb-util-cursor xcb-util-wm "
    "xcb-util-keysyms"
)


@dataclass(frozen=True)
class WindowProblem:
    message: str


def window_problem() -> WindowProblem | None:
    if not sys.platform.startswith("linux"):
        return library_problem()
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = os.environ.get("WAYLAND_DISPLAY")
    if not (platform or wayland or os.environ.get("DISPLAY")):
        return WindowProblem("There is no display, so the window cannot open.")
    return library_problem(x11=platform == "xcb" or not (platform or wayland))


def library_problem(*, x11: bool = False) -> WindowProblem | None:
    """Qt's wheels lean on system libraries that a minimal Linux lacks."""
    try:
        import_module("PySide6.QtWidgets")
        if x11:
            core = import_module("PySide6.QtCore").QLibraryInfo
            plugins = Path(core.path(core.LibraryPath.PluginsPath))
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except (ImportError, OSError) as error:
        return WindowProblem(
            f"Qt needs a system library that is missing ({error}). Install it with\n"
            f"  Debian, Ubuntu: sudo apt-get install {DEBIAN_PACKAGES}\n"
            f"  Fedora: sudo dnf install {_FEDORA_PACKAGES}"
        )
    return None
