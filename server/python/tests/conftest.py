import shutil
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def shell():
    """Runs a script at the top of the repository, and gives its standard output."""
    for program in ("ejecta-server", "sentry"):
        assert shutil.which(program), f"put {program} on the PATH, as .ci/python does"

    def run(script, cwd=REPOSITORY):
        command = ["bash", "-euo", "pipefail", "-c", script]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, f"{script}\n{done.stderr}"
        return done.stdout

    return run
