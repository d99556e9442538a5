"""Run Latens from a checkout. The first run installs what it needs into .venv.

python main.py [FILE]          open the window
python main.py --test [ARGS]   run the tests, passing ARGS to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str = "") -> None:
    """Install the project, unless that was already done for this pyproject.toml in this folder."""
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting Latens up. This takes a minute or two, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    project = f".[{extra}]" if extra else "."
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-e", project], cwd=ROOT):
        sys.exit("The libraries could not be installed. Check the connection and try again.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  This file runs before pip can check.
        sys.exit("Latens needs Python 3.11 or later.")
    if arguments[:1] == ["--test"]:
        set_up("test")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    set_up()
    command = [str(PYTHON), "-m", "fa_gui", *arguments]
    if os.name != "nt":  # become the window, so that signals reach it
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
