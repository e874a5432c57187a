"""A model that serves many runs loads once, and records each run's parts alone."""

from styleseam.model.loader import Model


def test_another_run_shares_the_parts_and_the_trunk_but_not_the_record():
    model = Model.load()
    first = model.for_another_run()
    second = model.for_another_run()
    segmentation = first.part("segmentation")
    second.part("verification")
    assert [part.name for part in first.used()] == ["segmentation"]
    assert [part.name for part in second.used()] == ["verification"]
    assert second.part("segmentation") is segmentation
    assert second.trunk(segmentation) is first.trunk(segmentation)
