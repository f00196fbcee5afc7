from contextlib import suppress
from dataclasses import replace
from html.parser import HTMLParser

from inkprop.model.nn.settings import Settings
from inkprop.model.training.divergence import Diverged
from inkprop.model.training.report.document import reported, runs_report
from inkprop.model.training.run import Run

MARKUP = '<script>"&'


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text.strip())


def test_a_report_holds_all_that_is_handed_in_and_needs_no_other_file(small):
    data = replace(small, classes=(MARKUP, *"bcdefghij"), digits=False)
    good = Run(Settings("dense10", seed=4321), data, MARKUP)
    bad = Run(Settings("dense10", rate=1e9), data, "bad")
    good.finish()
    with suppress(Diverged):
        bad.finish()
    runs = [reported(run.model(), data, "red") for run in (good, bad)]
    page = Page(runs_report(runs))
    sources = [found["src"] for tag, found in page.tags if tag == "img"]
    assert len(sources) == 18
    assert all(source.startswith("data:image/png") for source in sources)
    assert not [tag for tag, found in page.tags if tag in ("script", "link") or "href" in found]
    assert sum(tag == "polyline" for tag, _ in page.tags) == 3 * 4
    assert {MARKUP, "4321", good.history.test_text, "bad diverged"} <= set(page.texts)
    at = page.texts.index("Confusion matrix: the true class in rows, the answer in columns")
    cells = page.texts[at + 11 : at + 121]
    assert sum(int(cell) for cell in cells if cell.isdigit()) == len(small.test)
