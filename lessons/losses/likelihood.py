"""Losses and measures from probability and information theory."""

import numpy as np
from numpy.typing import ArrayLike

from lessons._checks.arguments import argument, rows
from lessons._checks.rules import COUNT, CROSS_ENTROPY, VARIANCE, distribution
from lessons._engine.batch import Batch
from lessons._engine.pairing import paired, paired_rows
from lessons._types import Array, Loss, Reduction
from lessons.formulas import classes, likelihood

_FIX = (
    "Pass logits through softmax and log-probabilities through exp, "
    "or score logits with cross_entropy_with_logits."
)
_DISTRIBUTION, _TARGET = distribution(_FIX), distribution(_FIX, "target-range")


def kl_divergence(
    probabilities: ArrayLike,
    target: ArrayLike,
    *,
    axis: int = -1,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> Loss:
    """KL(target ‖ prediction): the mean over rows of `sum(y ln(y / p))`.

    Args:
        probabilities: Shape `(..., classes)`. Each row sums to 1, give or take 0.02.
        target: Distributions of the same shape.
        axis: Where the classes are.

    Examples:
        >>> from lessons import kl_divergence
        >>> round(kl_divergence([0.25, 0.75], [0.5, 0.5]), 3)
        0.144
    """
    batch = _distributions(probabilities, target, axis, reduction, sample_weight)
    return batch.loss(likelihood.kl_divergence)


def kl_divergence_grad(
    probabilities: ArrayLike,
    target: ArrayLike,
    *,
    axis: int = -1,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> Array:
    """The gradient of `kl_divergence`: `-y / p`, then reduced, just as for cross-entropy.

    The result has the shape of `probabilities`.

    Examples:
        >>> from lessons import kl_divergence_grad
        >>> kl_divergence_grad([0.25, 0.75], [0.5, 0.5]).round(3)
        array([-2.   , -0.667])
    """
    batch = _distributions(probabilities, target, axis, reduction, sample_weight)
    return batch.map(classes.distribution_loss_grad)


def poisson_nll(
    log_rate: ArrayLike,
    target: ArrayLike,
    *,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> Loss:
    """The loss for counts: the mean of `exp(a) - y a`.

    It leaves out `ln(y!)`, which no prediction can change, so it can be negative.

    Args:
        log_rate: `a`, the log of the expected count, in any shape.
        target: The counts, in the same shape.

    Examples:
        >>> from lessons import poisson_nll
        >>> poisson_nll([0, 1], [3, 3], reduction="none").round(3)
        array([ 1.   , -0.282])
    """
    pair = argument("log_rate", log_rate), argument("target", target, COUNT)
    batch = paired(pair, reduction, sample_weight, lean=True)
    return batch.loss(likelihood.poisson)


def poisson_nll_grad(
    log_rate: ArrayLike,
    target: ArrayLike,
    *,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> Array:
    """The gradient of `poisson_nll`: `exp(a) - y`, then reduced.

    The result has the shape of `log_rate`.

    Examples:
        >>> from lessons import poisson_nll_grad
        >>> poisson_nll_grad([0, 1], [3, 3], reduction="sum").round(3)
        array([-2.   , -0.282])
    """
    pair = argument("log_rate", log_rate), argument("target", target, COUNT)
    batch = paired(pair, reduction, sample_weight, lean=True)
    return batch.map(likelihood.poisson_grad)


def gaussian_nll(
    mean: ArrayLike,
    target: ArrayLike,
    variance: ArrayLike,
    *,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> Loss:
    """The loss for a mean with its uncertainty: the mean of `(ln v + (mean - y)² / v) / 2`.

    It leaves out `ln(2π) / 2`, which no prediction can change.

    Args:
        mean: Any shape.
        target: The same shape.
        variance: `v`, above 0: the same shape, or one number for all.

    Examples:
        >>> from lessons import gaussian_nll
        >>> gaussian_nll([0, 0], [2, 2], [1, 4], reduction="none").round(3)
        array([2.   , 1.193])
    """
    batch = _measurements(mean, target, variance, reduction, sample_weight)
    return batch.loss(likelihood.gaussian)


def gaussian_nll_grad(
    mean: ArrayLike,
    target: ArrayLike,
    variance: ArrayLike,
    *,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """Both gradients of `gaussian_nll`: `(mean - y) / v` and `(1 - (mean - y)² / v) / 2v`.

    The results, then reduced, have the shape of `mean`. If `variance` is one number, so is its
    gradient, unless `reduction` is `"none"`.

    Examples:
        >>> from lessons import gaussian_nll_grad
        >>> gaussian_nll_grad([0, 0], [2, 2], [1, 4], reduction="sum")
        (array([-2. , -0.5]), array([-1.5,  0. ]))
    """
    batch = _measurements(mean, target, variance, reduction, sample_weight)
    by_mean, by_variance = batch.gradients(likelihood.gaussian_grad, of=("mean", "variance"))
    return by_mean, by_variance


def entropy(probabilities: ArrayLike, *, axis: int = -1) -> Array:
    """How uncertain a distribution is: `-sum(p ln p)`, its cross-entropy with itself.

    Args:
        probabilities: Shape `(..., classes)`. The result has shape `(...)`.
        axis: Where the classes are.

    Examples:
        >>> from lessons import entropy
        >>> entropy([[0.5, 0.5], [1, 0]]).round(3)
        array([0.693, 0.   ])
    """
    return Batch(rows("probabilities", probabilities, axis, *_DISTRIBUTION), lean=True).unreduced(
        likelihood.entropy
    )


def perplexity(loss: ArrayLike) -> Array:
    """`exp(loss)`: the number of equally likely choices that would cost this cross-entropy.

    Args:
        loss: Any shape. The result has the same shape.

    Examples:
        >>> from lessons import cross_entropy, perplexity
        >>> print(perplexity(cross_entropy([0.25, 0.25, 0.25, 0.25], 0)).round(6))
        4.0
    """
    return Batch(argument("loss", loss, CROSS_ENTROPY), lean=True).map(likelihood.perplexity)


def _distributions(
    probabilities: ArrayLike,
    target: ArrayLike,
    axis: int,
    reduction: str,
    sample_weight: ArrayLike | None,
) -> Batch:
    prediction = argument("probabilities", probabilities, *_DISTRIBUTION)
    pair = prediction, argument("target", target, *_TARGET)
    return paired_rows(pair, axis, reduction, sample_weight)


def _measurements(
    mean: ArrayLike,
    target: ArrayLike,
    variance: ArrayLike,
    reduction: str,
    sample_weight: ArrayLike | None,
) -> Batch:
    centre, spread = argument("mean", mean), argument("variance", variance, VARIANCE)
    if spread.values.ndim == 0:
        for_all = np.broadcast_to(spread.values, centre.values.shape)
        spread = spread._replace(values=for_all, single=True)
    return paired((centre, argument("target", target), spread), reduction, sample_weight)
