import pytest


@pytest.fixture
def write(tmp_path):
    """Writes a file in `tmp_path`, and returns its path."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write
