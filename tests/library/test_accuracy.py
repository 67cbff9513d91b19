"""Results against mpmath, to the last few places."""

import numpy as np
import pytest

import lessons
from lessons import naive
from tests import oracle
from tests.catalogue import OUTPUTS, RECORDS
from tests.hard_inputs import PROMISED, PROMISED_ULP, hard_cases, promised_value
from tests.inputs import cast

pytestmark = pytest.mark.parametrize("dtype", [np.float32, np.float64])


@pytest.mark.parametrize("name", PROMISED)
def test_promised_accuracy(name, dtype):
    function = getattr(lessons, name)
    options = {"reduction": "none"} if PROMISED[name].is_loss else {}
    for arrays in hard_cases(name, dtype, size=200):
        expected = promised_value(name, *arrays)
        assert oracle.worst_ulp(function(*arrays, **options), expected) <= PROMISED_ULP
        if name.startswith("cross"):
            one_hot = np.eye(arrays[0].shape[1])[arrays[1]]
            got = function(arrays[0], one_hot, **options)
            assert oracle.worst_ulp(got, expected) <= PROMISED_ULP


@pytest.mark.parametrize("name", RECORDS)
def test_the_textbook_form_agrees_on_ordinary_input(name, dtype):
    record = RECORDS[name]
    arrays = cast((record.draw_on_paper or record.draw)(np.random.default_rng(1), (8, 4)), dtype)
    options = {"reduction": "none"} if record.is_loss else {}
    tolerance = np.finfo(dtype).eps ** 0.5
    for each in [name, f"{name}_grad"] if record.is_loss else [name]:
        results = getattr(naive, each)(*arrays), getattr(lessons, each)(*arrays, **options)
        for pair in zip(*results, strict=True) if isinstance(results[1], tuple) else [results]:
            np.testing.assert_allclose(*pair, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("name", OUTPUTS)
def test_output_functions_on_ordinary_input(name, dtype):
    arrays = cast(OUTPUTS[name].draw(np.random.default_rng(1), (20, 5)), dtype)
    expected = oracle.value(OUTPUTS[name], *arrays).astype(float)
    got = getattr(lessons, name)(*arrays)
    assert got.dtype == dtype
    np.testing.assert_allclose(got, expected, rtol=30 * np.finfo(dtype).eps)


@pytest.mark.parametrize("classes", [3, 10, 15, 31, 47, 63, 96, 200, 1000, 50_000])
def test_many_small_terms_are_not_swallowed_by_the_leader(classes, dtype):
    leads = (np.linspace(-1, 8, 200) - np.log(np.finfo(dtype).eps)).astype(dtype)
    logits = np.zeros((len(leads), classes), dtype)
    logits[:, 0] = leads
    expected = np.array([1 / (1 + (classes - 1) * oracle.mp.exp(-a)) for a in oracle.exact(leads)])
    alone = np.array([lessons.softmax(row)[0] for row in logits])  # One row is added another way.
    for got in (lessons.softmax(logits)[:, 0], alone):
        assert oracle.worst_ulp(got, expected) <= PROMISED_ULP


@pytest.mark.parametrize(
    "name", ["mse", "binary_cross_entropy_with_logits", "cross_entropy_with_logits"]
)
@pytest.mark.parametrize("scale", [1, 8, 300])
def test_a_quick_total_is_the_sum_of_the_losses(name, scale, dtype):
    record = RECORDS[name]
    first, target = cast(record.draw(np.random.default_rng(0), (9001, 3)), dtype)
    right = first.argmax(axis=1) if target.ndim == 1 else (first > 0).astype(dtype)
    for truth in (target, right, np.asfortranarray(target)):
        each = record.function(scale * first, truth, reduction="none")
        total = record.function(scale * first, truth, reduction="sum")
        assert total == pytest.approx(
            each.sum(dtype=float), rel=8 * float(np.finfo(dtype).eps), abs=0
        )


def test_logit_near_its_ends_and_its_middle(dtype):
    info = np.finfo(dtype)
    values = np.array([info.smallest_subnormal, 1e-30, 0.5 - info.eps / 4, 0.5001, 1 - info.eps])
    values = values.astype(dtype)
    assert oracle.worst_ulp(lessons.logit(values), oracle.value(RECORDS["logit"], values)) <= 4


@pytest.mark.parametrize("name", ["sigmoid", "softplus"])
def test_the_lower_tail_fades_through_the_subnormals(name, dtype):
    logits = np.linspace(-70, np.log(np.finfo(dtype).smallest_subnormal), 300, dtype=dtype)
    got = getattr(lessons, name)(logits)
    assert oracle.worst_ulp(got, oracle.value(RECORDS[name], logits)) <= 4


@pytest.mark.parametrize("bits", [4, 10, 16, 22])
def test_kl_between_nearly_equal_rows(bits, dtype):
    target = np.array([[0.125, 0.25, 0.625, 0]], dtype)
    prediction = target + np.array([1, 2, -3, 0], dtype) * 2.0**-bits
    got = lessons.kl_divergence(prediction, target, reduction="none")
    expected = oracle.value(RECORDS["kl_divergence"], prediction, target)
    assert oracle.worst_ulp(got, expected) <= 200


@pytest.mark.parametrize("gamma", [0, 0.5, 1, 2])
def test_focal_in_the_tails(gamma, dtype):
    logits, target = np.array([[20, -20, 20, -20, 70], [1, 0, 0, 1, 0]], dtype)
    record = RECORDS["focal_loss_with_logits"]
    for function, truth in ((record.function, oracle.value), (record.grad, oracle.gradient)):
        got = function(logits, target, gamma=gamma, reduction="none")
        assert oracle.worst_ulp(got, truth(record, logits, target, gamma=gamma)) <= 16
