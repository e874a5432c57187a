"""The app's own examples, as the tests' input."""

import io
import time
import zipfile

from styleseam.app.intake import EXAMPLES

NOW = EXAMPLES / "Essay 3"
EARLIER = EXAMPLES / "Earlier essays"
ESSAY = NOW / "Cy Example.txt"
PATIENCE = 120  # seconds


def zipped(files):
    """Returns a ZIP archive of the texts or paths in `files`, by name."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else content.read_bytes())
    return buffer.getvalue()


def holding(folder, text):
    """Lists the files below a folder that have `text` in them."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if text.encode() in path.read_bytes()]


def until(condition):
    """Waits for what another process will soon have done."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
