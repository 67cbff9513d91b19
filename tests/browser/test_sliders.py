import numpy as np
import pytest
from playwright.sync_api import expect

import lessons
from tests.browser.actions import MSE

# What the page shows at each position of a figure's first slider, and where its moving marks are.
SWEEP = """figure => {
    const input = figure.querySelector("input"), states = [];
    for (let position = 0; position <= input.max; position++) {
        input.value = position;
        input.dispatchEvent(new Event("input", { bubbles: true }));
        states.push({
            setting: input.getAttribute("aria-valuetext"),
            readouts: [...figure.querySelectorAll(".readouts b")].map(b => b.textContent),
            paths: [...figure.querySelectorAll("path[data-track]")].map(p => p.getAttribute("d")),
        });
    }
    return states;
}"""


def number(text):
    return float(text.replace("−", "-").rstrip("%")) / (100 if "%" in text else 1)


@pytest.mark.parametrize(
    ("page", "which", "expected"),
    [
        ("index.md", 0, lambda p: lessons.binary_cross_entropy(p, 1)),
        (MSE, 0, lambda forecast: lessons.mse(forecast, 18)),
        ("part-one/binary-cross-entropy.md", 0, lambda p: lessons.binary_cross_entropy(p, 1)),
        ("part-one/loss-surface.md", 0, lambda w: lessons.mse(w * np.arange(1, 4), [2, 4, 6])),
    ],
)
def test_the_page_shows_the_packages_values(visit, page, which, expected):
    for state in visit(page).locator(".explorable").nth(which).evaluate(SWEEP):
        loss = expected(number(state["setting"]))
        assert {f"{loss:.2f}", f"{loss:.3f}"} & set(state["readouts"])


def test_the_dot_is_drawn_on_its_curve(visit):
    figure = visit(MSE).locator(".explorable")
    curve = figure.locator("svg").last.locator("path[clip-path]")
    on_curve = "(curve, [x, y]) => curve.isPointInStroke({ x, y })"
    for state in figure.evaluate(SWEEP)[1:-1]:
        assert curve.evaluate(on_curve, [float(v) for v in state["paths"][1][1:].split()[:2]])


def test_touch(visit):
    tab = visit(MSE, viewport={"width": 360, "height": 700}, has_touch=True)
    tab.get_by_role("slider").tap(position={"x": 2, "y": 10})
    expect(tab.locator(".readouts")).to_contain_text("−6.00")
