"""The site's own settings, away from any real data."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith(("SPEED_", "REDIS_URL", "DATABASE_URL"))]:
    del os.environ[name]
os.environ["SPEED_DATA_DIR"] = tempfile.mkdtemp(prefix="speed-")
atexit.register(shutil.rmtree, os.environ["SPEED_DATA_DIR"], ignore_errors=True)

from speedsite.settings import *  # noqa: E402, F403
from speedsite.settings import DATABASES, SPEED_DATA_DIR  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": str(SPEED_DATA_DIR / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # the real one is slow on purpose
