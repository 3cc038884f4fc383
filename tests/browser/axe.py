"""Check a page with axe-core."""

from tests.support.programs import ROOT

AXE = ROOT / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
_SERIOUS_FINDINGS = """async (options) => {
    // A rule's findings all have its impact, so the milder rules would be run for nothing.
    const mild = axe._audit.rules.filter(({ impact }) => impact === "minor" || impact === "moderate");
    const rules = Object.fromEntries(mild.map(({ id }) => [id, { enabled: false }]));
    const { violations } = await axe.run({ preload: false, resultTypes: ["violations"], rules, ...options });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}"""


def serious_findings(page, **options):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    return page.evaluate(_SERIOUS_FINDINGS, options)


def findings_in_both_themes(page):
    """A theme changes only colours, so the other rules are run once."""
    page.emulate_media(color_scheme="dark")
    in_the_dark = serious_findings(page, runOnly=["color-contrast", "link-in-text-block"])
    page.emulate_media(color_scheme="light")
    return in_the_dark + serious_findings(page)
