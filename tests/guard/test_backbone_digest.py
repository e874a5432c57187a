"""A stored model names its backbone by a digest, so the way to work that out never changes."""

import shutil
from unittest import mock

from styleseam.trunk import content
from tests.guard.probes import STORED


def test_the_digest_that_models_store_never_changes_and_is_worked_out_once(tmp_path, monkeypatch):
    monkeypatch.setattr(content, "SETTLED_NS", -(10**9))
    backbone = shutil.copytree(STORED / "backbone", tmp_path / "backbone")
    with mock.patch.object(content, "_weights", wraps=content._weights) as read:
        digests = {content.digest(backbone, 4) for _ in range(2)}
    assert digests == {"3479eaea2a389bb05beba4955dd5720ec22badc1411a4002d46168f461e2592c"}
    assert read.call_count == 1
