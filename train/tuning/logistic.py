"""Refits a logistic model on few cases, without straying far from the weights that it has."""

import numpy as np
from scipy import optimize, special

# Each is the precision of a normal prior on a weight's move, for features of unit spread. The rate
# of changes differs most between corpora, so the constant moves most freely.
PULL = 10.0
CONSTANT_PULL = 1.0


def refit(start: np.ndarray, features: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Returns new weights for `features`, which are (cases, weights) with the constant last."""
    centre = features[:, :-1].mean(0)
    spread = features[:, :-1].std(0)
    spread[spread < 1e-6] = 1
    scaled = np.column_stack([(features[:, :-1] - centre) / spread, features[:, -1]])
    pull = np.append(np.full(len(centre), PULL), CONSTANT_PULL)
    start_logits = features @ start

    def cost(move: np.ndarray) -> tuple[float, np.ndarray]:
        logits = start_logits + scaled @ move
        loss = np.sum(np.logaddexp(0, logits) - truth * logits) + pull @ move**2 / 2
        gradient = scaled.T @ (special.expit(logits) - truth) + pull * move
        return loss, gradient

    move = optimize.minimize(cost, np.zeros(len(start)), jac=True, method="L-BFGS-B").x
    slopes = move[:-1] / spread
    return start + np.append(slopes, move[-1] - slopes @ centre)
