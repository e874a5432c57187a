import shutil

import pytest
from playwright.sync_api import sync_playwright

from styleseam.report.html import render
from tests.synthetic import mixed_text

HOSTILE = '<script>document.title = "ran"</script><img src="pixel.png" onerror="document.title = 1"> & more.'
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def test_the_report_in_a_browser(full, tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("needs Chromium on the PATH")
    text = f"{mixed_text()}\n\n{HOSTILE}\n\n{'x' * 300}"
    analysis, path, requests = full.analyze(text, unit="paragraph"), tmp_path / "report.html", []
    path.write_text(render([(HOSTILE, analysis)]), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser, args=QUIET).new_page(
            viewport={"width": 360, "height": 700}, offline=True
        )
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert page.title().endswith(HOSTILE)
        assert page.locator("script, img").count() == 0
        assert requests == [path.as_uri()]
        assert len(analysis.segments) >= 3
        assert page.locator(".text").all_text_contents() == [text[s.start : s.end].rstrip() for s in analysis.segments]
        assert [label.split()[1] for label in page.locator(".segment h3").all_text_contents()[:3]] == ["A", "B", "A"]
        assert page.locator(".change").count() == page.locator("svg .found").count() == len(analysis.segments) - 1
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
