import pytest
import torch

from styleseam import StyleseamError
from train import loop

SCHEDULE = loop.Schedule(epochs=2.5, batch_size=4, learning_rate=0.05)


def trained(checkpoint, killed_at=None, factor=1.0, score=None):
    torch.manual_seed(0)
    model, steps = torch.nn.Sequential(torch.nn.Dropout(0.2), torch.nn.Linear(1, 1)), []

    def loss(batch):
        if len(steps) == killed_at:
            raise KeyboardInterrupt
        steps.append(model[1].weight.item())
        x = torch.tensor(batch, dtype=torch.float32)[:, None]
        return factor * (model(x) - 3 * x).square().mean()

    loop.fit(model, range(16), loss, SCHEDULE, checkpoint=checkpoint, score=score)
    return model[1].weight.item(), steps


@pytest.mark.parametrize("killed_at", [3, 4, 9])
def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch, killed_at):
    monkeypatch.setattr(loop, "SAVE_SECONDS", -1)
    whole, steps = trained(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "killed", killed_at)
    assert trained(tmp_path / "killed") == (whole, steps[killed_at:])
    assert trained(tmp_path / "killed") == (whole, [])


def test_the_best_epoch_is_kept(tmp_path):
    weight, steps = trained(tmp_path / "a", score=iter([0.1, 0.9, 0.5]).__next__)
    assert weight == steps[8]


def test_divergence_is_reported(tmp_path):
    with pytest.raises(StyleseamError, match="lower the learning rate"):
        trained(tmp_path / "a", factor=float("nan"))
