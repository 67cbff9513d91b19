"""Losses that learn from comparisons and from rewards."""

from functools import partial

from numpy.typing import ArrayLike

from lessons._checks.arguments import argument
from lessons._checks.options import as_positive
from lessons._checks.rules import Rule
from lessons._engine.batch import Batch
from lessons._engine.pairing import paired
from lessons._types import Array, Loss, Reduction
from lessons.formulas import preferences

_LOG_PROBABILITY = Rule(
    lambda values: values <= 0,
    "value-range",
    "a log-probability is never above zero.",
    "Add up the log_softmax of each token of the answer. If this is a loss, change its sign. "
    "For plain scores, use preference_loss.",
)


def preference_loss(
    chosen: ArrayLike,
    rejected: ArrayLike,
    *,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> Loss:
    """The loss for a comparison: the mean of `-ln sigmoid(chosen - rejected)`.

    Args:
        chosen: The score of the answer that was preferred, in any shape.
        rejected: The score of the other answer, in the same shape.

    Examples:
        >>> from lessons import preference_loss
        >>> preference_loss([2, 0], [0, 0], reduction="none").round(3)
        array([0.127, 0.693])
    """
    pair = argument("chosen", chosen), argument("rejected", rejected)
    return paired(pair, reduction, sample_weight, lean=True).loss(preferences.preference)


def preference_loss_grad(
    chosen: ArrayLike,
    rejected: ArrayLike,
    *,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """Both gradients of `preference_loss`: `-sigmoid(rejected - chosen)` and its opposite.

    The results, then reduced, have the shape of `chosen`.

    Examples:
        >>> from lessons import preference_loss_grad
        >>> preference_loss_grad([1], [1])
        (array([-0.5]), array([0.5]))
    """
    pair = argument("chosen", chosen), argument("rejected", rejected)
    batch = paired(pair, reduction, sample_weight, lean=True)
    by_chosen, by_rejected = batch.gradients(preferences.preference_grad, of=("chosen", "rejected"))
    return by_chosen, by_rejected


def dpo_loss(
    chosen: ArrayLike,
    rejected: ArrayLike,
    reference_chosen: ArrayLike,
    reference_rejected: ArrayLike,
    *,
    beta: float = 0.1,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> Loss:
    """Direct preference optimisation: `preference_loss` of `β (log-probability - reference's)`.

    Args:
        chosen: The model's log-probability of each preferred answer, in any shape.
        rejected: Its log-probability of each other answer, in the same shape.
        reference_chosen: What the frozen reference model gives for `chosen`.
        reference_rejected: What it gives for `rejected`.
        beta: `β`, above 0. A larger one is satisfied by a smaller move from the reference.

    Examples:
        >>> from lessons import dpo_loss
        >>> round(dpo_loss([-25], [-47], [-30], [-42]), 3)
        0.313
    """
    formula = partial(preferences.dpo, beta=as_positive("beta", beta))
    answers = chosen, rejected, reference_chosen, reference_rejected
    return _answers(answers, reduction, sample_weight).loss(formula)


def dpo_loss_grad(
    chosen: ArrayLike,
    rejected: ArrayLike,
    reference_chosen: ArrayLike,
    reference_rejected: ArrayLike,
    *,
    beta: float = 0.1,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """The gradients of `dpo_loss` for `chosen` and `rejected`. The reference is not trained.

    They are `-β sigmoid(-m)` and its opposite, where `m` is the chosen answer's lead in
    `β (log-probability - reference's)`. The results, then reduced, have the shape of `chosen`.

    Examples:
        >>> from lessons import dpo_loss_grad
        >>> dpo_loss_grad([-30], [-42], [-30], [-42])
        (array([-0.05]), array([0.05]))
    """
    formula = partial(preferences.dpo_grad, beta=as_positive("beta", beta))
    answers = chosen, rejected, reference_chosen, reference_rejected
    batch = _answers(answers, reduction, sample_weight, lean=True)
    by_chosen, by_rejected = batch.gradients(formula, of=("chosen", "rejected"))
    return by_chosen, by_rejected


def clipped_policy_loss(
    log_probs: ArrayLike,
    old_log_probs: ArrayLike,
    advantages: ArrayLike,
    *,
    clip: float = 0.2,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> Loss:
    """The loss of PPO and GRPO: the mean of `-min(r A, clip(r, 1 - ε, 1 + ε) A)`.

    The ratio `r` is `exp(log_probs - old_log_probs)`. The loss can be negative.

    Args:
        log_probs: The log-probability, or log-density, of each action taken, in any shape.
        old_log_probs: The same, from the policy that took the actions.
        advantages: `A`, how much better than expected each action did, in the same shape.
        clip: `ε`, 0 or more: how far the ratio can move from 1 and still be rewarded.

    Examples:
        >>> from lessons import clipped_policy_loss
        >>> clipped_policy_loss([-1, -1], [-2, -2], [1, -1], reduction="none").round(3)
        array([-1.2  ,  2.718])
    """
    formula = partial(preferences.clipped_policy, clip=as_positive("clip", clip, or_zero=True))
    return _actions(log_probs, old_log_probs, advantages, reduction, sample_weight).loss(formula)


def clipped_policy_loss_grad(
    log_probs: ArrayLike,
    old_log_probs: ArrayLike,
    advantages: ArrayLike,
    *,
    clip: float = 0.2,
    reduction: Reduction = "mean",
    sample_weight: ArrayLike | None = None,
) -> Array:
    """The gradient of `clipped_policy_loss`: `-r A`, or 0 where the clip holds, then reduced.

    The result has the shape of `log_probs`.

    Examples:
        >>> from lessons import clipped_policy_loss_grad
        >>> clipped_policy_loss_grad([-1, -1], [-2, -2], [1, -1], reduction="sum").round(3)
        array([0.   , 2.718])
    """
    formula = partial(preferences.clipped_policy_grad, clip=as_positive("clip", clip, or_zero=True))
    return _actions(log_probs, old_log_probs, advantages, reduction, sample_weight).map(formula)


def _answers(
    log_probs: tuple[ArrayLike, ...],
    reduction: str,
    sample_weight: ArrayLike | None,
    *,
    lean: bool = False,
) -> Batch:
    names = "chosen", "rejected", "reference_chosen", "reference_rejected"
    given = (argument(*each, _LOG_PROBABILITY) for each in zip(names, log_probs, strict=True))
    return paired(tuple(given), reduction, sample_weight, lean=lean)


def _actions(
    log_probs: ArrayLike,
    old_log_probs: ArrayLike,
    advantages: ArrayLike,
    reduction: str,
    sample_weight: ArrayLike | None,
) -> Batch:
    policies = argument("log_probs", log_probs), argument("old_log_probs", old_log_probs)
    return paired((*policies, argument("advantages", advantages)), reduction, sample_weight)
