import logging

from styleseam import ChangeDetector


def answer(model):
    detector = ChangeDetector.load(model, device="cpu")
    return detector.predict(["One sentence.", "And another."], level="hard")


def test_graphs_are_announced_once_and_built_again_only_if_damaged(
    tiny_changes, tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("STYLESEAM_CACHE", str(tmp_path))
    caplog.set_level(logging.INFO, "styleseam")
    expected = answer(tiny_changes)
    assert caplog.text.count("building int8") == 1
    top, trunk = sorted(tmp_path.glob("*.onnx"))
    whole = trunk.read_bytes()
    untouched = top.stat().st_mtime_ns
    middle = len(whole) // 2  # among the weights, so that the graph still loads
    trunk.write_bytes(whole[:middle] + bytes([whole[middle] ^ 0x40]) + whole[middle + 1 :])
    assert answer(tiny_changes) == expected
    assert (trunk.read_bytes(), top.stat().st_mtime_ns) == (whole, untouched)
