"""A finished figure is either true to its data, or stops the build."""

import json
import re
import textwrap

import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure

from lessons.sitekit import draft, page
from lessons.sitekit.errors import PageError
from lessons.sitekit.running import render

START = """
import numpy as np
xs = np.arange(1.0, 5)
grid = np.outer(xs, xs)
"""


def built(body, before="", caption="A caption", options=""):
    opening = f'with page.figure("{caption}", alt="{caption}"{options}) as ax:'
    code = f"{START}{before}\n{opening}\n{textwrap.indent(body, '    ')}"
    markdown = render.render("page.md", f'```python exec="1"\n{code}\n```').markdown
    return BeautifulSoup("".join(markdown), "html.parser")


def explore(parts, controls='page.Slider("Place", xs)', first="pass"):
    frame = f"def frame(v, *more):\n    {first}\n    return [{parts}]"
    return f'@page.explore("Why?", {controls})\n{frame}'


def data_of(figure):
    return json.loads(figure.select_one(".frames").text)


DRAWN = [
    "ax.plot(xs, ys)",
    "ax.plot(xs, list(ys))",
    "ax.step(xs, ys)",
    "ax.scatter(xs, ys)",
    "ax.scatter(xs, xs, s=ys)",
    "ax.bar(xs, ys)",
    "ax.barh(xs, xs, left=ys)",
    "ax.fill(xs, ys)",
    "ax.fill_between(xs, ys)",
    "ax.fill_betweenx(xs, xs, x2=ys)",
    "ax.stackplot(xs, xs, ys, colors=[page.BLUE, page.GREEN])",
    "ax.stairs(ys)",
    "ax.hist(ys, range=(0, 5))",
    "ax.errorbar(xs, xs, yerr=ys)",
    "ax.vlines(xs, 0, ys)",
    "ax.hlines(ys, 0, 1)",
    "ax.axhline(ys[1])",
    "ax.axvspan(0, ys[1], color=page.GREY)",
    "ax.imshow(zs)",
    "ax.pcolormesh(zs, rasterized=True)",
    "ax.contour(zs, colors=page.BLUE)",
    "page.contours(ax, xs, xs, zs, [2, 5])",
    "ax.quiver(xs, xs, xs, ys)",
    "ax.plot(xs); ax.text(1, ys[1], 'here')",
    "ax.plot(xs); ax.annotate('here', (1, ys[1]), (1, 1))",
    "ax.twinx().plot(ys)",
    "ax.twinx().fill_between(xs, ys)",
    "ax.inset_axes((0.5, 0.5, 0.4, 0.4)).plot(ys)",
    explore("page.Dots(ax, xs, v * ys)"),
]
SPOILT = {
    "nan": "ys[1] = zs[1, 1] = np.nan",
    "inf": "ys[1] = zs[1, 1] = np.inf",
    "masked": "ys, zs = np.ma.masked_equal(ys, 2), np.ma.masked_equal(zs, 4)",
}


@pytest.mark.parametrize("body", DRAWN)
def test_no_artist_hides_a_missing_value(body):
    clean = "ys, zs = xs.copy(), grid.copy()\n"
    assert built(body, clean).svg
    quiet = "import warnings; warnings.simplefilter('ignore')\n"
    for spoil in SPOILT.values():
        with pytest.raises(PageError, match=r"(?i)nan or inf"):
            built(body, quiet + clean + spoil)


@pytest.mark.parametrize(
    "body",
    [
        "ax.plot(xs, label=TEXT)",
        "ax.plot(xs); ax.legend([TEXT])",
        "ax.plot(xs, label='a'); ax.legend(title=TEXT)",
        "ax.set_xticks([0, 1], ['a', TEXT])",
        "ax.bar(['a', TEXT], [1, 2])",
        "ax.set_title(TEXT, loc='left')",
        "ax.figure.text(0.5, 0.5, TEXT)",
        "ax.bar_label(ax.bar([0], [1]), [TEXT])",
        "ax.twinx().set_ylabel(TEXT)",
        explore("page.Dots(ax, v, v, label=TEXT)"),
        explore("page.Readout('Loss', TEXT if v > 1 else 'low')"),
        explore("page.Readout(TEXT, v)"),
        explore("page.Dots(ax, 1, 1)", "page.Slider('Model', ['a', TEXT])"),
        explore("page.Dots(ax, 1, 1)", "page.Slider(TEXT, xs)"),
    ],
)
def test_no_text_holds_a_typed_numeral_or_a_nan(body):
    assert "words" in str(built(body, "TEXT = 'words'"))
    with pytest.raises(PageError, match="typed"):
        built(body, "TEXT = 'loss 0.42'")
    with pytest.raises(PageError, match=r"(?i)\bnan\b"):
        built(body, "TEXT = f'loss {np.nan}'")


@pytest.mark.parametrize(
    "body",
    [
        "ax.plot(xs, xs)",
        "ax.plot([-9, 9], [-9, -9]); ax.plot([0, 1])",
        "ax.plot([-9, 9], [-9, 9], 'o')",
        "ax.scatter(xs, xs); ax.axhline(0.2)",
        "ax.bar(xs, xs)",
        "ax.bar([0.2], [-1])",
        "ax.fill_between(xs, xs)",
        "ax.vlines(xs, 0, 1)",
        "ax.imshow(grid, extent=(2, 3, 2, 3))",
        "ax.pcolormesh(xs + 1, xs, grid, rasterized=True)",
        "page.contours(ax, xs, xs, grid, [2, 5])",
        "ax.plot([0, 1]); ax.axhline(3, label='target')",
        "ax.plot([0, 1]); ax.annotate('here', (3, 3))",
        "ax.plot([0, 1]); ax.text(3, 3, 'here')",
        explore("page.Dots(ax, v, v)"),
        "ax.plot([0, 1])\n" + explore("page.Line(ax, xs, v)"),
    ],
)
def test_data_outside_the_limits_is_refused(body):
    assert built(f"{body}\nax.set(xlim=(-9, 9), ylim=(-9, 9))").svg
    with pytest.raises(PageError, match="outside the axis limits"):
        built(f"{body}\nax.set(xlim=(0, 0.5), ylim=(0, 0.5))")


@pytest.mark.parametrize(
    "body",
    [
        "ax[0].plot([-9, 9], [-9, 9])",
        "ax[0].bar([0.2, 5], [9, 9])",
        "ax[0].bar([0.2], [0])",
        "for each in ax: each.plot([0, 1]); each.plot(7, 7, 'o')",
        explore("page.Dots(ax[0], v - 1, 0.2)"),
    ],
)
def test_data_may_be_cropped(body):
    assert built(f"{body}\nax[0].set(xlim=(0, 0.5), ylim=(0, 0.5))", options=", panels=2").svg


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("xscale='log', xlim=(1e4, 6e4), xticks=[2e4, 3e4, 5e4]", "20,000 30,000 50,000"),
        ("xscale='log', xlim=(1e5, 1e7), xticks=[2e5, 1e6, 2.5e6]", "2×10⁵ 10⁶ 2.5×10⁶"),
        ("xscale='log', xlim=(1e-5, 1e-3), xticks=[3e-5, 1e-4, 1e-3]", "3×10⁻⁵ 10⁻⁴ 0.001"),
        ("xscale='log', xlim=(1.5e4, 6e4)", "20,000 50,000"),
        ("xscale='log', xlim=(30, 40)", "30 32 34 36 38 40"),
        ("xscale='symlog', xlim=(-4e5, 1), xticks=[-3e5, -1e5, 0]", "−3×10⁵ −10⁵ 0"),
        ("xscale='logit', xlim=(0.001, 0.9999), xticks=[0.002, 0.5, 0.999]", "0.002 0.5 0.999"),
        ("xlim=(0, 3e7), xticks=[0, 1.5e7]", "0 1.5×10⁷"),
        ("xlim=(1e7, 1e7 + 1), xticks=[1e7, 1e7 + 1]", "10⁷ 1.0000001×10⁷"),
        (
            "xlim=(0, 1), xticks=[0.25, 0.5], xticklabels=[f'{v:.0%}' for v in (0.25, 0.5)]",
            "25% 50%",
        ),
        ("xlim=(0, 2), xticks=range(3), xticklabels=4 ** np.arange(3)", "1 4 16"),
    ],
)
def test_ticks_state_their_values(settings, expected):
    assert [
        t.text for t in built(f"ax.set(yticks=[], {settings})").select("text")
    ] == expected.split()


@pytest.mark.parametrize(
    "body",
    [
        "ax.set_xticks([0.25, 0.75]); ax.xaxis.set_major_formatter('{x:.1f}')",
        "ax.set_xlim(0, 2); ax.xaxis.set_major_formatter('{x:.0f}')",
        "ax.set_yticks([0.1, 0.2, 0.4], xs[:3])",
        "ax.set_yticks([0.1, 0.2], [f'{v:.0%}' for v in xs[:2]])",
    ],
)
def test_a_tick_that_misstates_its_value_is_refused(body):
    with pytest.raises(PageError, match="is labelled"):
        built(body)


@pytest.mark.parametrize(
    "body", ["ax.plot(xs - 2)", "ax.scatter(xs, xs - 1)", explore("page.Dots(ax, v, v - 1)")]
)
def test_a_log_axis_loses_no_point(body):
    with pytest.raises(PageError, match="no place for"):
        built(f"{body}\nax.set_yscale('log')")


@pytest.mark.parametrize(
    "body",
    [
        "ax.bar(xs, 10**xs, log=True)",
        "ax.semilogy(xs, xs - 1); ax.axvline(2); ax.fill_between(xs, xs)",
        "ax.set_xscale('log', base=2); ax.plot(2.0 ** (9 * xs), xs)",
        "ax.figure.colorbar(ax.imshow(grid), ax=ax)",
        "ax.imshow(grid); ax.set_xticks([0, 2], xs[::2])",
        "ax.plot(xs); ax.secondary_xaxis('top', functions=(np.negative, np.negative))",
        "ax.plot(np.arange(4).astype('datetime64[D]'), xs)",
        "ax.plot(xs); ax.set_title('$e^x$'); ax.invert_yaxis()",
        "ax.plot(np.log10(xs)); ax.set_yticks(np.log10(xs), xs)",
        "ax.plot(xs); ax.yaxis.set_major_formatter('£{x:.2f}')",
        "ax.hist(grid.ravel(), bins=[0, 4, 99]); ax.axline((0, 0), slope=1)",
        "ax.annotate('', (0.2, 0.2), (0.8, 0.8), arrowprops={'color': page.INK}); ax.axis('off')",
        "ax.set_yscale('log')\n" + explore("page.Bars(ax, xs, v * xs)"),
        explore("page.Dots(ax, xs[xs < v], 1)"),
    ],
)
def test_sound_figures_pass(body):
    assert built(body).svg


def test_each_frame_keeps_its_own_state():
    parts = "page.Dots(ax, 0, state), page.Readout('State', state), page.Readout('Seen', seen)"
    body = explore(parts, first="state[:] = v; seen.append(v)")
    dots, states, seen = data_of(built(body, "state, seen = np.zeros(1), []"))["tracks"]
    assert len(set(dots)) == 4 and all(isinstance(path, str) for path in dots)
    assert (states, seen[:2]) == (["1", "2", "3", "4"], ["1", "1, 2"])


def test_values_are_read_when_the_call_is_made():
    controls = "page.Slider('From @{xs[0]}', xs)"
    body = explore("page.Readout('Of @{xs[0]}', v)", controls).replace("Why?", "Why @{xs[0]}?")
    figure = built(f"{body}\nxs += 6", caption="At @{xs[0]}")
    shown = [
        figure.select_one(part).text for part in (".question", "label", ".readouts", "figcaption")
    ]
    assert [text.strip() for text in shown] == ["Why 1?", "From 1", "Of 1 1", "At 1"]
    assert figure.svg["aria-label"] == "At 1"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (explore("page.Dots(ax, v, v)", first="ax.set_title(f'{v}')"), "cannot draw"),
        (explore("page.Dots(ax, v, v)", first="ax.plot(v * xs)"), "cannot draw"),
        (explore("page.Readout('High' if v > 1 else 'Low', v)"), "same labels"),
        (explore("page.Dots(ax, v, v, color=page.BLUE if v > 1 else page.INK)"), "same labels"),
        (explore("v"), "list of marks"),
        (explore("", "page.Choice('Model', ['a', 'b'], start='c')"), "cannot start at 'c'"),
        (explore("", "page.Slider('Place', xs, drag=page.Drag(ax, x=[1]))"), "each of the 4"),
    ],
)
def test_a_frame_that_would_not_be_shown_as_written_is_refused(body, message):
    with pytest.raises(PageError, match=message):
        built(body)


@pytest.mark.parametrize(
    ("parts", "controls", "expected"),
    [
        ("page.Dots(ax, v, v**2)", "page.Slider('a', xs)", ["0x"]),
        ("page.Dots(ax, 10**v, 1)", "page.Slider('a', xs)", ["0x"]),
        ("page.Bars(ax, [0, 1], [v, 2])", "page.Slider('a', xs)", ["0y"]),
        ("page.Line(ax, np.arange(v + 1), 1)", "page.Play('a', xs)", ["0x"]),
        ("page.Dots(ax, more[0], v)", "page.Slider('a', xs), page.Slider('b', -xs)", ["0y", "1x"]),
        ("page.Line(ax, xs, v * xs)", "page.Slider('a', xs)", []),
        ("page.Dots(ax, v, v)", "page.Slider('a', xs, drag=False)", []),
        ("page.Dots(ax, v, v)", "page.Choice('a', xs)", []),
        (
            "page.Line(ax, xs, v * xs)",
            "page.Slider('a', xs, drag=page.Drag(ax, x=xs, y=xs))",
            ["0xy"],
        ),
    ],
)
def test_which_sliders_can_be_dragged(parts, controls, expected):
    drags = data_of(built(explore(parts, controls)))["drags"]
    runs = ["".join(axis for axis in "xy" if np.ndim(drag.get(axis))) for drag in drags]
    assert [f"{drag['control']}{axes}" for drag, axes in zip(drags, runs, strict=True)] == expected


def test_names_are_buttons_and_two_like_figures_keep_theirs_apart():
    body = explore("page.Readout('Model', v)", "page.Slider('Model', ['a', 'b'], start='b')")
    loop = 'for _ in "ab":\n    with page.figure("A", alt="A") as ax:\n'
    chosen = built(body, loop + textwrap.indent(body, " " * 8)).select("[type=radio][checked]")
    assert [radio["value"] for radio in chosen] == ["1"] * 3
    assert len({radio["name"] for radio in chosen}) == 3


def test_a_notebook_gets_the_settings_as_text(monkeypatch):
    shown = []
    monkeypatch.setattr(draft.Draft, "write_html", lambda _, html: shown.append(html))
    with page.figure("A", alt="A") as ax:
        controls = page.Play("Step", range(9), start=4), page.Choice("Loss", ["MSE", "MAE"])
        page.explore("Why?", *controls)(lambda step, _: [page.Dots(ax, step, step)])
    page.surface("A", [0, 1], [0, 1], np.eye(2), alt="A", question="Why?", labels="abc")
    assert not re.search("<(input|button|script)", "".join(shown))
    assert "Step: 4; Loss: MSE." in BeautifulSoup(shown[0], "html.parser").text


def test_a_contours_label_is_never_cut_short():
    ax = Figure().add_subplot()
    page.contours(ax, range(5), range(5), np.outer(range(5), range(5)), [0.5, 14.5])
    assert [label.get_clip_on() for label in ax.texts] == [False, False]
