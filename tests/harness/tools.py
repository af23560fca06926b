"""Finds the programs that the tests run. As a script, installs those that are missing."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Tool(NamedTuple):
    names: tuple[str, ...]
    places: tuple[str, ...]  # patterns below the root, tried after PATH
    apt: str
    brew: str


_POSTGRES = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")
_APPS = ("Applications/*.app/Contents/MacOS", "opt/google/chrome", "snap/bin")
TOOLS = {
    # The headless shell is the same engine without the browser's own windows, and costs a third less CPU.
    "chromium": Tool(
        (
            "chromium-headless-shell",
            "chromium",
            "chromium-browser",
            "google-chrome",
            "chrome",
            "Chromium",
            "Google Chrome",
        ),
        _APPS,
        "chromium-headless-shell",
        "google-chrome",
    ),
    "firefox": Tool(("firefox", "firefox-esr"), _APPS, "firefox-esr", "firefox"),
    "redis": Tool(("redis-server", "valkey-server"), (), "redis-server", "redis"),
    "postgres": Tool(("initdb",), _POSTGRES, "postgresql", "postgresql@17"),
    "nginx": Tool(("nginx",), ("usr/sbin", "usr/local/sbin"), "nginx", "nginx"),
    "caddy": Tool(("caddy",), (), "caddy", "caddy"),
    "pgbouncer": Tool(("pgbouncer",), ("usr/sbin",), "pgbouncer", "pgbouncer"),
    "faketime": Tool(("faketime",), (), "faketime", "libfaketime"),
    "webkit": Tool(("WebKitWebDriver",), (), "webkit2gtk-driver", "webkitgtk"),
    "xvfb": Tool(("xvfb-run",), (), "xvfb", "xorg-server"),
    "xauth": Tool(("xauth",), (), "xauth", "xauth"),
    "npm": Tool(("npm",), (), "npm", "node"),
    "gettext": Tool(("xgettext",), (), "gettext", "gettext"),
    "systemd": Tool(("systemd-analyze",), (), "systemd", "systemd"),
    "cc": Tool(("cc", "gcc", "clang"), (), "build-essential", "gcc"),
    "openssl": Tool(("openssl",), (), "openssl", "openssl"),
}


def find(name: str) -> str | None:
    tool = TOOLS[name]
    places = [str(path) for pattern in tool.places for path in sorted(Path("/").glob(pattern), reverse=True)]
    search = os.pathsep.join([os.environ.get("PATH", ""), *places])
    return next(filter(None, (shutil.which(each, path=search) for each in tool.names)), None)


def need(name: str) -> str:
    if path := find(name):
        return path
    raise RuntimeError(f"{name} is not installed. `make test` installs it.")


def install(names: list[str]) -> None:
    missing = [name for name in names if not find(name)]
    if not missing:
        return
    if shutil.which("brew"):
        commands = [["brew", "install", *(TOOLS[name].brew for name in missing)]]
    elif shutil.which("apt-get"):
        apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
        packages = [TOOLS[name].apt for name in missing]
        commands = [[*apt, "update"], [*apt, "install", "-y", "--no-install-recommends", *packages]]
    else:
        sys.exit(f"Install these with your package manager, then try again: {', '.join(missing)}.")
    print(f"Installing {', '.join(missing)}.", flush=True)
    for command in commands:
        # `sudo -n` fails where it would have asked for a password.
        quiet = ["sudo", "-n", *command[1:]] if command[0] == "sudo" else command
        if not shutil.which(quiet[0]) or subprocess.run(quiet, stdout=subprocess.DEVNULL).returncode:
            break
    if still := [name for name in missing if not find(name)]:
        by_hand = " && ".join(map(shlex.join, commands))
        sys.exit(f"Could not install {', '.join(still)}. Run this, then try again:\n\n    {by_hand}\n")


if __name__ == "__main__":
    install(sys.argv[1:] or list(TOOLS))
