"""Output functions for embeddings, where only a vector's direction matters."""

from numpy.typing import ArrayLike

from lessons._checks.arguments import argument, rows
from lessons._checks.vectors import HAS_DIRECTION
from lessons._engine.batch import Batch
from lessons._engine.pairing import paired_rows
from lessons._types import Array
from lessons.formulas import vectors as formulas


def normalize(vectors: ArrayLike, *, axis: int = -1) -> Array:
    """Scale each vector to a length of 1: `v / ‖v‖`.

    Args:
        vectors: Shape `(..., features)`, with no zero vector. The result has the same shape.
        axis: Where the features are.

    Examples:
        >>> from lessons import normalize
        >>> normalize([3, 4])
        array([0.6, 0.8])
    """
    batch = Batch(rows("vectors", vectors, axis, *HAS_DIRECTION), lean=True)
    return batch.map(formulas.normalize)


def cosine_similarity(a: ArrayLike, b: ArrayLike, *, axis: int = -1) -> Array:
    """The cosine of the angle between each pair of vectors: `a · b / (‖a‖ ‖b‖)`, from -1 to 1.

    Args:
        a: Shape `(..., features)`, with no zero vector. The result has shape `(...)`.
        b: The same shape.
        axis: Where the features are.

    Examples:
        >>> from lessons import cosine_similarity
        >>> cosine_similarity([[3, 4], [1, 0]], [[4, 3], [-2, 0]]).round(3)
        array([ 0.96, -1.  ])
    """
    pair = argument("a", a, *HAS_DIRECTION), argument("b", b, *HAS_DIRECTION)
    return paired_rows(pair, axis, "none", None).unreduced(formulas.cosine_similarity)
