import subprocess

from tests.harness.tools import need


def faketime_library():
    """What to preload into a server whose clocks are to be wrong, or fast."""
    return subprocess.check_output([need("faketime"), "-m", "-f", "+0", "printenv", "LD_PRELOAD"], text=True).strip()
