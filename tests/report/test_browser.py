"""The report in a real browser, on a desktop and on a phone."""

import json
import os
import shutil
import subprocess

import pytest

from igraph_spectral.report.communities import write_report
from tests.report.pages import MARKUP, Page, marked_up_graph

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
WIDTHS = (1200, 360)
# A headless window cannot be as narrow as a phone, but a frame can.
MEASURE = """
<pre id="found"></pre>
<script>
onload = () => found.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(
  ({contentDocument: page}) => ({
    heading: page.querySelector("h1").textContent,
    scripts: page.scripts.length,
    pictures: [...page.images].filter(image => image.naturalWidth > 0).length,
    scrolls: [page.documentElement, ...page.querySelectorAll(".scrolls")]
      .some(box => box.scrollWidth > box.clientWidth),
    has_headings: page.querySelector(".cards thead").offsetHeight > 0,
  })));
</script>
"""


def test_the_report_fits_a_wide_and_a_narrow_screen(tmp_path):
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if browser is None:
        pytest.skip(f"none of {', '.join(BROWSERS)} is on the PATH")
    write_report(*marked_up_graph(), tmp_path / "report.html", title=MARKUP)
    frames = "".join(f'<iframe src="report.html" width="{width}"></iframe>' for width in WIDTHS)
    (tmp_path / "frames.html").write_text(f'<meta charset="utf-8">{frames}{MEASURE}')
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # It refuses to start as root otherwise.
    command = [browser, *flags, "--dump-dom", (tmp_path / "frames.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    wide, narrow = json.loads(Page(shown.stdout).texts["pre"][0])
    expected = {"heading": MARKUP, "scripts": 0, "pictures": 3, "scrolls": False}
    assert wide == expected | {"has_headings": True}
    assert narrow == expected | {"has_headings": False}
