import os

import pytest


@pytest.fixture
def install(tmp_path):
    """Installs a plugin's module and other files, and returns the environment in which it is installed."""

    def install(code, **files):
        record = tmp_path / ".site" / "house-1.dist-info"
        record.mkdir(parents=True, exist_ok=True)
        (record / "METADATA").write_text("Name: house\nVersion: 1\n")
        (record / "entry_points.txt").write_text("[conventions]\nhouse = house\n")
        for name, text in {"house.py": code, **files}.items():
            (record.parent / name).write_text(text, encoding="utf-8")
        return {"PYTHONPATH": os.pathsep.join([str(record.parent), os.environ.get("PYTHONPATH", "")])}

    return install
