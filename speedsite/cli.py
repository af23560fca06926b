"""The `speedsite` command: Django's own, with wrong settings reported in a sentence."""

import os
import sys
from importlib import import_module

from django.core.management import execute_from_command_line

from .environment import WrongSetting


def main() -> None:
    try:
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings"))
    except WrongSetting as error:
        sys.exit(str(error))
    execute_from_command_line(sys.argv)
