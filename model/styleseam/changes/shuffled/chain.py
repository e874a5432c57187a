"""How each sentence of a problem follows from the last in subject.

PAN 2026 picks the next sentence for its likeness to the last or, at an easy change, for its
unlikeness. Ranks show that whatever encoder picked it.
"""

import numpy as np

LINK_FEATURES = 7
LAGS = (1, 2, 3, 6)
NEAR_THE_TOP = 0.1  # as a share of the other sentences
UNLIKE = 0.7  # a link that this share of the other sentences would have bettered


def links(cosines: np.ndarray) -> np.ndarray:
    """Describes each boundary, (boundaries, LINK_FEATURES), from the cosines of all sentences."""
    size = len(cosines)
    link = cosines.diagonal(1)
    lags = np.arange(size) - np.arange(size - 1)[:, None]
    is_later = lags > 1
    is_other = is_later | (lags < 0)
    better = cosines[:-1] > link[:, None]
    better_for_next = cosines[1:] > link[:, None]
    usual = (cosines.sum(1) - cosines.diagonal()) / (size - 1)
    best_later = np.where(is_later, cosines[:-1], 0).max(1)
    features = [
        4 * link - 1,
        4 * (link - usual[:-1]),
        4 * (link - usual[1:]),
        4 * (link - best_later),
        _share(better, is_later),
        _share(better, is_other),
        _share(better_for_next, is_other),
    ]
    return np.stack(features, axis=1, dtype=np.float32)


def summary(cosines: np.ndarray) -> np.ndarray:
    """Describes the order of a whole problem, which has more sentences than the longest lag."""
    _, _, _, _, later, others, _ = links(cosines).T
    usual = cosines[np.triu_indices(len(cosines), 1)].mean()
    by_lag = [4 * (cosines.diagonal(lag).mean() - usual) for lag in LAGS]
    is_top = later < NEAR_THE_TOP
    is_unlike = others > UNLIKE
    shares = [later.mean(), is_top.mean(), is_unlike.mean(), (is_top | is_unlike).mean()]
    return np.array([*by_lag, *shares, np.log(len(cosines))])


def _share(events: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Returns each row's share of events, drawn towards a half where there are few cases."""
    return ((events & among).sum(1) + 0.5) / (among.sum(1) + 1)
