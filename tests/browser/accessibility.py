"""Ask axe about the page as it stands."""

from functools import cache

from lessons.sitekit.build import vendor

# Contrast is the slowest rule. Text is spared it if text that looks just the same has passed.
RUN = """async ([options, passed]) => {
    const known = new Set(passed), backings = new Map([[null, ""]]);
    const backing = (node) => {
        if (!backings.has(node)) {
            const { backgroundColor, backgroundImage, opacity, filter } = getComputedStyle(node);
            const layer = [backgroundColor, backgroundImage, opacity, filter].join();
            const isClear = layer === "rgba(0, 0, 0, 0),none,1,none";
            backings.set(node, backing(node.parentElement) + (isClear ? "" : layer));
        }
        return backings.get(node);
    };
    const look = (node) => {
        const { color, fill, fontSize, fontWeight, textShadow } = getComputedStyle(node);
        const kind = [node.tagName, node.getAttribute("class")];
        return [kind, color, fill, fontSize, fontWeight, textShadow, backing(node)].join();
    };
    const contrast = axe._audit.rules.find(rule => rule.id === "color-contrast");
    const applies = contrast.matches;
    contrast.matches = (node, ...rest) =>  // It never reaches a verdict on the text in a figure.
        !node.ownerSVGElement && !known.has(look(node)) && applies(node, ...rest);
    const reporter = (rules, _, resolve) => resolve(rules);
    const rules = await axe.run({ selectors: false, reporter, ...options });
    contrast.matches = applies;
    return [
        rules.flatMap(({ id, violations }) => violations
            .filter(({ impact }) => ["serious", "critical"].includes(impact)).slice(0, 3)
            .map(({ node, any }) => `${id}: ${node.source} ${any.map(check => check.message)}`)),
        rules.find(({ id }) => id === contrast.id).passes.map(({ node }) => look(node.element)),
    ];
}"""
# axe's time goes on thousands of spans that are all alike. This keeps each formula's size and each
# listing's colours, and the first few formulas whole.
DROP_REPEATS = """() => {
    const plain = ".katex-html:not(:has([style*=color]), .answer strong *)";
    const formulas = [...document.querySelectorAll(plain)].slice(3);
    const widths = formulas.map(({ children }) => [...children].map(part => part.offsetWidth));
    formulas.forEach((formula, i) => {
        formula.previousElementSibling.querySelector("math").replaceChildren();
        [...formula.children].forEach((part, j) => {
            part.style.width = `${widths[i][j]}px`;
            part.textContent = "x";
        });
    });
    for (const listing of document.querySelectorAll("pre code")) {
        const seen = new Set();
        for (const token of listing.querySelectorAll("span[class]:not(:has(*))")) {
            if (seen.has(token.className)) token.replaceWith(token.textContent);
            seen.add(token.className);
        }
        listing.normalize();
    }
}"""
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
_passed_looks = set()


@cache
def axe():
    return (vendor.npm_package("axe-core") / "axe.min.js").read_text("utf-8")


def serious_violations(tab, rules=None):
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(axe())
    options = {"preload": False} | ({"runOnly": rules} if rules else {})
    violations, passed = tab.evaluate(RUN, [options, list(_passed_looks)])
    _passed_looks.update(passed)
    return violations
