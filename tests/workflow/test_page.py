"""The translator's page in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from parlata import ROOT
from parlata.people.review.suggestions import read_suggestion
from parlata.server.command import service_of
from parlata.server.limits import Allowances
from parlata.server.quality import Measurement
from serving import served

MARKUP = "<img src=x onerror=\"document.title='run'\">"
UNO, DUO = "Ribi lamura narole.", "Zukizo vugozovu tifako."
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    offered = service_of(ROOT / "tests/stored/model-format-1", tmp_path_factory.mktemp("store"), Allowances())
    offered.measurements = [Measurement(MARKUP, "uno-duo", 61.25, 60, 62.5, 20, "better")]
    return offered


@pytest.fixture(scope="module")
def site(service):
    chromium = shutil.which("chromium") or pytest.skip("needs chromium")
    with served(service) as url, sync_playwright() as playwright:
        yield url, playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(site):
    """On a small phone. Afterwards it must have asked no other server, run no text, and fitted its window."""
    url, browser = site
    page, asked, errors = browser.new_page(viewport={"width": 320, "height": 640}, has_touch=True), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"{url}/#uno-duo")
    yield page
    assert all(one.removeprefix("blob:").startswith(url) for one in asked) and not errors
    assert page.locator("main img, dialog img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.close()


def test_typing_swapping_and_the_measurement(page):
    translation, quality = page.locator("#translation"), page.locator("#quality")
    expect(quality.get_by_text("Clearly better")).to_be_visible()
    page.get_by_label("Text to translate").press_sequentially(UNO)
    expect(translation).to_have_text(DUO)
    page.get_by_label("Swap the languages").tap()
    expect(page.get_by_label("Text to translate")).to_have_value(DUO)
    expect(translation).to_have_text(UNO)
    expect(quality.get_by_text("No measurement")).to_be_visible()
    expect(quality.get_by_text("Clearly better")).to_be_hidden()
    page.get_by_label("Text to translate").fill("a" * 5001)
    expect(page.locator("#problem")).to_contain_text("The limit is 5,000 characters")
    expect(translation).to_be_empty()


def test_a_suggestion_is_kept_and_text_stays_text(page, service):
    page.get_by_label("Text to translate").fill(f"{UNO}\n{MARKUP}")
    expect(page.locator("#translation")).to_have_text(f"{DUO}\n{MARKUP}")
    page.get_by_role("button", name="Suggest a better translation").tap()
    page.get_by_role("button", name="Send").tap()
    expect(page.locator("#refusal")).to_have_text("Change the translation first.")
    page.get_by_label("Your translation").fill(f"Better. {MARKUP}")
    page.get_by_role("button", name="Send").tap()
    expect(page.get_by_text("Thank you")).to_be_visible()
    (kept,) = map(read_suggestion, service.suggestions.folder.iterdir())
    assert (kept.source, kept.text, kept.translation) == ("uno", f"{UNO}\n{MARKUP}", f"Better. {MARKUP}")


def test_a_dropped_file_comes_back_and_a_bad_one_is_explained(page):
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.md')); return data }",
        f"- *{UNO}*\n",
    )
    with page.expect_download() as download:
        page.dispatch_event("#text", "drop", {"dataTransfer": dropped})
    assert download.value.suggested_filename == "a.duo.md"
    assert download.value.path().read_text() == f"- *{DUO}*\n"
    page.set_input_files("#file", {"name": f"{MARKUP}.docx", "mimeType": "text/plain", "buffer": b"cut"})
    expect(page.locator("#file-status")).to_contain_text("is not a whole DOCX document")


def test_a_lost_connection_is_explained(page):
    page.context.set_offline(True)
    page.get_by_label("Text to translate").fill(UNO)
    expect(page.locator("#problem")).to_contain_text("cannot be reached")
