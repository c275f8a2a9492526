import base64
from html.parser import HTMLParser

import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import igraph_spectral as igs
from igraph_spectral.plot import comparisons as charts

MARKUP = "<script>alert('$x^$')</script> & é"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def fail(graph):
    raise ValueError(MARKUP)


@pytest.fixture
def comparison(karate):
    return igs.compare(karate, 2, methods={MARKUP: "leiden", "broken": fail, "ours": "spectral"})


def test_the_report_is_one_page_with_table_pictures_and_settings(comparison, tmp_path):
    figures = pyplot.get_fignums()
    comparison.to_html(tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
    assert {"0.4198", "0, 1, 2, 3, 4", "resolution"} <= set(page.texts)
    images = [base64.b64decode(link.removeprefix("data:image/png;base64,")) for link in page.links]
    assert [image[1:4] for image in images] == [b"PNG"] * 3
    assert pyplot.get_fignums() == figures


def test_the_report_opens_with_the_verdict_and_marks_the_best(comparison, tmp_path):
    comparison.to_html(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    opening = "".join(Page(html[html.index("</h1>") : html.index("<table>")]).texts)
    assert opening.strip().startswith(comparison.verdict)
    assert f"{MARKUP} leads with 0.4198" in opening
    assert '<td class="best">0.4198</td>' in html
    assert f"<td>{comparison.table.loc['ours', 'modularity']:.4f}</td>" in html


def test_users_text_stays_text(comparison, tmp_path):
    comparison.to_html(tmp_path / "report.html", title=MARKUP)
    for html in ((tmp_path / "report.html").read_text(encoding="utf-8"), comparison._repr_html_()):
        page = Page(html)
        assert "script" not in page.tags
        assert {MARKUP, f"broken: 5 of 5 runs failed: ValueError: {MARKUP}"} <= set(page.texts)


def test_a_report_of_nothing_but_failures_says_why(karate, tmp_path):
    igs.compare(karate, methods=fail).to_html(tmp_path / "report.html")
    assert "5 of 5 runs failed" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_failure_while_writing_keeps_the_old_report(comparison, tmp_path, monkeypatch):
    path = tmp_path / "report.html"
    path.write_text("old")
    monkeypatch.setattr(charts, "draw_sizes", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        comparison.to_html(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_picture_shows_every_run(comparison):
    panel = comparison.plot(ax=Figure().subplots()).axes[0]
    assert panel.lines[0].get_xdata()[:5].tolist() == comparison.runs["modularity"][:5].tolist()
    assert panel.get_yticklabels()[1].get_text() == "broken (failed)"
