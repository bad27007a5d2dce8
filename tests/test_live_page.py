import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from runtime import SLUEngine
from runtime.servers import http_server

from .serving import PATIENCE, listening, slu_serve

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


def test_the_answer_changes_with_each_word(page, home_model):
    engine = SLUEngine(home_model, threshold=0)
    words = ["set", "the", "kitchen", "lights", "to", "forty", "percent"]
    with slu_serve("--model", home_model, "--threshold", 0) as (_, _, port):
        page.goto(f"http://127.0.0.1:{port}/")
        for count, word in enumerate(words, 1):
            page.get_by_label("Type a sentence").press_sequentially(f" {word}")
            result = engine.parse(" ".join(words[:count]))
            expect(page.locator("#words td:first-child")).to_have_text(words[:count])
            expect(page.locator("#commands h2")).to_have_text(f"{result.intent} {result.confidence:.0%}")
            expect(page.locator("mark")).to_have_text([slot.text for slot in result.slots])
        expect(page.locator("#commands td:first-child")).to_have_text(["room", "level"])


def test_typed_markup_stays_text_and_offsets_count_code_points(page):
    markup = "<img src=x onerror=alert(1)><b>hall</b>"
    with listening(http_server) as port:
        page.goto(f"http://127.0.0.1:{port}/")
        page.fill("#sentence", f"🎂🎂 lights {markup};!")
        expect(page.locator("mark")).to_have_text(markup)
        expect(page.locator("#heard")).to_have_text(f"🎂🎂 lights {markup};!")
        expect(page.locator("img, b")).to_have_count(0)
        page.fill("#sentence", "hello")
        expect(page.locator("#commands")).to_have_text("not understood")


def test_asks_for_the_token_and_says_when_the_server_is_gone(page):
    with listening(http_server, token="sesamé") as port:
        page.goto(f"http://127.0.0.1:{port}/")
        page.fill("#sentence", "lights hall")
        expect(page.get_by_role("alert")).to_contain_text("needs its token")
        page.get_by_label("Token").fill("sesamé")
        expect(page.locator("mark")).to_have_text("hall")
    page.fill("#sentence", "lights den")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("#answer")).to_be_hidden()
