import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder that holds the real `switchboard/` and `samples/`."""
    folder = os.environ.get("CONVENTIONS_TEST_DATA")
    if not folder:
        pytest.skip("CONVENTIONS_TEST_DATA does not name the folder with the real data")
    return Path(folder)
