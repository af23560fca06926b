"""Settings with short deadlines, so that no test waits one out in full. Start a site with `Site(**HASTY)`."""

from pathlib import Path

from speedsite.settings import *  # noqa: F403

SPEED_REQUEST_SECONDS = 2
SPEED_STOP_SECONDS = 2

HASTY = {"DJANGO_SETTINGS_MODULE": __name__, "PYTHONPATH": str(Path(__file__).resolve().parents[2])}
