"""Sums, products and ratios that keep their digits."""

import math

import numpy as np

from lessons._types import Array

FEW = 1024
RUN = 256


def has_nan(values: Array) -> bool:
    return math.isnan(least(values))


def least(values: Array) -> float:
    """`values.min()`, which takes far longer to start than `argmin` does. NaN wins."""
    found: float = values.item(values.argmin()) if values.size < FEW else values.min().item()
    return found


def greatest(values: Array) -> float:
    found: float = values.item(values.argmax()) if values.size < FEW else values.max().item()
    return found


def times(weight: Array, values: Array) -> Array:
    """`weight * values`, where 0 * inf is 0: what never happens costs nothing."""
    product: Array = weight * values
    if has_nan(product):
        product[(weight == 0) & np.isinf(values)] = 0
    return product


def over(weight: Array, values: Array) -> Array:
    """`weight / values`, where 0 / 0 is 0. Both are 0 or more, so -0.0 counts as 0."""
    ratio: Array = weight / np.abs(values)
    if has_nan(ratio):
        ratio[(weight == 0) & (values == 0)] = 0
    return ratio


def log1p(x: Array, out: Array | None = None) -> Array:
    """`np.log1p`. In float32 it is quicker to take ln(1 + x), and add what 1 + x rounded away."""
    if x.itemsize > 4:
        return np.asarray(np.log1p(x, out=out))
    rounded = 1 + x
    lost = rounded - 1
    np.subtract(x, lost, out=lost)
    lost /= rounded
    if has_nan(lost):  # At -1 or infinity, where nothing is lost.
        lost[np.isnan(lost)] = 0
    logs: Array = np.add(np.log(rounded, out=rounded), lost, out=lost if out is None else out)
    return logs


def log_ratio(top: Array, bottom: Array, gap: Array) -> Array:
    """ln(top / bottom). Given `gap = top - bottom`, it keeps its digits when the two are close."""
    size = over(np.abs(gap), np.minimum(top, bottom))
    log1p(size, out=size)
    if not greatest(size) < math.inf:
        size = np.where(np.isinf(size), np.log(top) - np.log(bottom), size)
    signed: Array = np.copysign(size, gap, out=size)
    return signed


def matrix_product(inputs: Array, weights: Array) -> Array:
    """Large arrays come here a tile at a time. The bias is added before anything is rounded."""
    product: Array = inputs.astype(np.float64, copy=False) @ weights.astype(np.float64, copy=False)
    return product


def row_sum(rows: Array) -> Array:
    """Each row's total. A long running total would swallow small terms, so runs are kept short."""
    width, run = rows.shape[1], 256 // rows.itemsize
    if width < 64 and len(rows) > 1:  # NumPy is slow along a short row, but not in a product.
        ones = np.ones(width, rows.dtype)
        if width <= 12:
            return np.asarray(rows @ ones)
        parts = [rows[:, at : at + 12] @ ones[at : at + 12] for at in range(0, width, 12)]
        while len(parts) > 1:
            parts = [*parts[2:], parts[0] + parts[1]]
        return np.asarray(parts[0])
    dtype = rows.dtype
    while rows.shape[1] >= run:
        runs, left_over = divmod(rows.shape[1], run)
        totals = np.einsum("ijk->ij", rows[:, : runs * run].reshape(len(rows), runs, run))
        totals = totals.astype(np.float64, copy=False)
        if left_over:
            totals[:, -1] += np.einsum("ij->i", rows[:, -left_over:])
        rows, run = totals, 32
    return _fold(np.add, rows).astype(dtype, copy=False)


def row_dot(a: Array, b: Array) -> Array:
    """`row_sum(a * b)`, in one pass over memory. As there, each running total is kept short."""
    count, width = a.shape
    if width <= 2 * RUN:
        return np.asarray(np.vecdot(a, b)) if width >= 16 else row_sum(a * b)
    whole = width - width % RUN
    runs = np.vecdot(a[:, :whole].reshape(count, -1, RUN), b[:, :whole].reshape(count, -1, RUN))
    dot: Array = row_sum(runs) + np.vecdot(a[:, whole:], b[:, whole:])
    return dot


def weighted_row_sum(weight: Array, values: Array) -> Array:
    """`row_sum(weight * values)`, where 0 * inf is 0."""
    total = row_dot(weight, values)
    return row_sum(times(weight, values)) if has_nan(total) else total


def row_max(rows: Array) -> Array:
    largest: Array = _fold(np.maximum, rows) if rows.shape[1] < 64 else rows.max(axis=1)
    return largest


def _fold(combine: np.ufunc, rows: Array) -> Array:
    """Combine the two halves of short rows, column by column."""
    while (width := rows.shape[1]) > 5:
        half = width // 2
        folded = combine(rows[:, :half], rows[:, half : 2 * half], order="F")
        if width % 2:
            combine(folded[:, -1], rows[:, -1], out=folded[:, -1])
        rows = folded
    combined: Array = combine.reduce(np.asfortranarray(rows), axis=1)
    return combined


def along_rows(one_each: Array, rows: Array) -> Array:
    """One number for each row, ready to combine with every entry of that row."""
    if rows.shape[1] < 16:  # NumPy broadcasts slowly along a short row.
        return one_each.repeat(rows.shape[1]).reshape(rows.shape)
    return one_each[:, None]


def grand_total(values: Array) -> float:
    """Add short runs in their own type, which is fast, and the runs' totals in float64."""
    if values.size < FEW:
        return float(np.add.reduce(values, None, np.float64))
    runs, rest = _in_runs(values.ravel("K"))
    return grand_total(rest) + float(np.einsum("ij->i", runs).sum(dtype=np.float64))


def total_of_products(first: Array, second: Array) -> float:
    """`grand_total(first * second)`, in one pass over memory."""
    if first.size < FEW or first.strides != second.strides:
        return grand_total(first * second)
    (runs, rest), (other_runs, other_rest) = (_in_runs(a.ravel("K")) for a in (first, second))
    return grand_total(rest * other_rest) + float(np.vecdot(runs, other_runs).sum(dtype=np.float64))


def _in_runs(terms: Array) -> tuple[Array, Array]:
    whole = terms.size - terms.size % RUN
    return terms[:whole].reshape(-1, RUN), terms[whole:]
