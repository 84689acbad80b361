import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import limen

settings.register_profile("limen", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck])
settings.load_profile("limen")


def require(available, reason):
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def corpus():
    path = Path(os.environ.get("LIMEN_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
    require(path.is_dir(), f"there is no corpus at {path}; set LIMEN_CORPUS")
    return path


@pytest.fixture(scope="session")
def abc():
    require(shutil.which("berkeley-abc"), "berkeley-abc is not installed")
    return "berkeley-abc"


@pytest.fixture(scope="session")
def yosys():
    require(shutil.which("yosys"), "yosys is not installed")


@pytest.fixture(autouse=True)
def default_digit_limit():
    """The command line lifts Python's limit on digits, which the library must work under."""
    sys.set_int_max_str_digits(sys.int_info.default_max_str_digits)


@pytest.fixture
def read(tmp_path):
    """Loads a file with the given ending and content."""

    def load(ending, content, **options):
        path = tmp_path / f"circuit{ending}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return limen.load(path, **options)

    return load


@pytest.fixture(scope="session")
def icarus():
    require(shutil.which("iverilog"), "iverilog is not installed")


@pytest.fixture(scope="session")
def graphviz():
    require(shutil.which("dot"), "graphviz is not installed")
