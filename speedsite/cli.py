"""The `speedsite` command: Django's own, with a wrong set-up reported in a sentence."""

import os
import sqlite3
import sys
from importlib import import_module

from django import db
from django.core.management import execute_from_command_line

from . import VERSION
from .environment import WrongSetting
from .file_modes import keep_files_private

_WRITE_SOURCE_FILES = ("makemessages", "compilemessages", "makemigrations")


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else ""
    if command in ("--version", "version"):
        print(VERSION)
        return
    try:
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings"))
        if command not in _WRITE_SOURCE_FILES:
            keep_files_private()
        execute_from_command_line(sys.argv)
    except WrongSetting as error:
        sys.exit(str(error))
    except (db.Error, sqlite3.Error) as error:
        sys.exit(f"Cannot use the database ({' '.join(str(error).split())}). Check DATABASE_URL and SPEED_DATA_DIR.")
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        sys.exit(f"Cannot use {error.filename or 'a file'}: {error.strerror}. Check its owner, and the disk.")
