"""Batches in which each prediction is scored against what lies in the same position."""

from collections.abc import Sequence
from typing import Any

from lessons._checks.arguments import Argument, in_rows, mismatch
from lessons._checks.findings import report
from lessons._checks.weights import as_sample_weight, weighting
from lessons._engine.batch import Batch


def check_same_shape(first: Argument, *others: Argument) -> None:
    for other in others:
        if finding := mismatch(first, other):
            report(finding)
            for each in (first, *others):  # Only under inspection, which wants the rest too.
                values_only = tuple(rule for rule in each.rules if not rule.of_row)
                Batch(each._replace(rules=values_only))
            raise finding.error()


def paired(
    arguments: tuple[Argument, ...], reduction: str, sample_weight: Any, *, lean: bool = False
) -> Batch:
    """A batch for a loss that scores each value against those in the same position."""
    check_same_shape(*arguments)
    return _weighted(arguments, reduction, sample_weight, lean)


def paired_rows(
    arguments: tuple[Argument, ...],
    axis: Any,
    reduction: str,
    sample_weight: Any,
    *,
    lean: bool = False,
) -> Batch:
    """A batch for a loss that scores each row along `axis` against those in the same position."""
    check_same_shape(*arguments)
    return _weighted([in_rows(each, axis) for each in arguments], reduction, sample_weight, lean)


def _weighted(arguments: Sequence[Argument], reduction: str, weight: Any, lean: bool) -> Batch:
    shape = arguments[0].examples
    weights = weighting(reduction, shape, as_sample_weight(weight, shape))
    return Batch(*arguments, weights=weights, lean=lean)
