import logging
from pathlib import Path

from styleseam import ChangeDetector

STORED = Path(__file__).parent / "fixtures" / "format-1"


def answer():
    detector = ChangeDetector.load(STORED / "changes", backbone=STORED / "backbone", device="cpu")
    return detector.predict(["One sentence.", "And another."], level="hard")


def test_graphs_are_announced_once_and_built_again_only_if_damaged(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("STYLESEAM_CACHE", str(tmp_path))
    caplog.set_level(logging.INFO, "styleseam")
    expected = answer()
    assert caplog.text.count("building int8") == 1
    top, trunk = sorted(tmp_path.glob("*.onnx"))
    whole = trunk.read_bytes()
    untouched = top.stat().st_mtime_ns
    middle = len(whole) // 2  # among the weights, so that the graph still loads
    trunk.write_bytes(whole[:middle] + bytes([whole[middle] ^ 0x40]) + whole[middle + 1 :])
    assert answer() == expected
    assert (trunk.read_bytes(), top.stat().st_mtime_ns) == (whole, untouched)
