import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_dir():
    """The public test data, which is not part of the project."""
    if "SAGE_NAV_DATA" not in os.environ:
        pytest.skip("SAGE_NAV_DATA is not set")
    return Path(os.environ["SAGE_NAV_DATA"]).resolve()
