from tests.browser.actions import MSE, edit

A4_TEXT = {"width": 604, "height": 930}  # In pixels, within Material's margins.
CUT_OFF = """[...document.querySelectorAll("article :is(table, pre > code, .printed, .formula)")]
    .filter(e => e.getBoundingClientRect().right > innerWidth + 1
        || e.scrollWidth > e.clientWidth + 1)
    .map(e => e.textContent.trim().slice(0, 60))"""


def test_a_readers_long_lines_print_whole(visit):
    tab = visit(MSE, viewport=A4_TEXT)
    example = tab.locator(".example-code").first
    edit(example, code := "x" * 300 + "\n" + "1, " * 100 + "\npass" * 300)
    tab.emulate_media(media="print")
    assert example.inner_text().strip() == code
    assert tab.evaluate(CUT_OFF) == []
