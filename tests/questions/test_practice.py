"""A practice set, opened from disk on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lecture_utils.questions import practice
from lecture_utils.questions.bank import course_questions

QUESTIONS = [question for question in course_questions() if question.lecture == 4]
VERSIONS = [question.versions(2, purpose="practice", seed=5) for question in QUESTIONS]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("practice") / "page.html"
    path.write_text(
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Practice</title><main>'
        '<h1>Lecture</h1><section id="rare"><h2>When positives are rare</h2></section>'
        f"{practice(4, seed=5).html}</main>",
        "utf-8",
    )
    return path.as_uri()


@pytest.fixture
def page(browser, address):
    with browser.new_context(viewport={"width": 360, "height": 700}) as context:
        page = context.new_page()
        page.goto(address)
        yield page


def press(page, name):
    page.get_by_role("button", name=name).click()


def answer(page, text):
    page.locator(".number input").fill(text)
    page.keyboard.press("Enter")
    return page.get_by_role("status")


def test_a_wrong_answer_gets_its_hint_and_the_question_comes_back(page):
    first, second = (version.answer for version in VERSIONS[0])
    expect(answer(page, "")).to_contain_text("Answer every part")
    expect(answer(page, f"{first.wrong['base-rate-ignored']:.3f}")).to_contain_text("new base rate")
    expect(page.get_by_role("link", name="Read it again")).to_have_attribute("href", "#rare")
    expect(page.locator(".solution")).to_be_hidden()
    expect(answer(page, f"{first.right:.3f}".replace(".", ","))).to_have_text("Right.")
    expect(page.locator(".solution")).to_contain_text("Picture 10,000")
    expect(page.locator(".progress")).to_have_text("0 of 7 right, 1 to try again")

    for _ in range(3):
        press(page, "Next question")
    expect(page.locator(".title")).to_contain_text("you missed this one before")
    page.reload()
    expect(page.locator(".title")).to_contain_text("you missed this one before")
    expect(answer(page, f"{second.right:.3f}")).to_have_text("Right.")
    page.reload()
    expect(page.locator(".progress")).to_have_text("1 of 7 right")


def test_every_kind_fits_a_phone_and_accepts_its_answer(page):
    for first, _ in VERSIONS:
        for number, part in enumerate(first.parts.values()):
            (place,) = [place for place, option in enumerate(part.options) if not option.cause]
            field = page.locator(f"[name=part{number}]")
            field.fill(part.options[0].text) if field.count() == 1 else field.nth(place).check()
        press(page, "Check")
        expect(page.get_by_role("status")).not_to_contain_text("Not yet")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        if first.csv:
            names = {}
            exec(page.locator("textarea").input_value(), names)
            assert names["data"].equals(first.data)
        if first.figure or len(first.parts) > 1:
            assert Axe().run(page).violations_count == 0
        press(page, "Next question")
    expect(page.locator(".progress")).to_have_text("7 of 7 right")


def test_a_run_of_misses_still_reaches_every_question(page):
    kinds = set()
    for _ in range(2 * len(QUESTIONS)):
        kinds.add(page.locator(".title").inner_text().split(" · ")[1])
        press(page, "Show the solution")
        press(page, "Next question")
    assert kinds == {question.kind for question in QUESTIONS}


def test_a_new_version_has_new_numbers(page):
    before = page.locator(".prompt").inner_text()
    press(page, "Show the solution")
    press(page, "New version")
    expect(page.locator(".prompt")).not_to_have_text(before)
    expect(page.locator(".solution")).to_be_hidden()


def test_mixed_revision_covers_only_the_lectures_that_are_out(tmp_path, monkeypatch):
    (tmp_path / "01_why_evaluate.ipynb").touch()
    monkeypatch.setattr("lecture_utils.paths.LECTURES", tmp_path)
    assert practice(seed=0).html == practice(1, seed=0).html


def test_each_call_draws_afresh_and_a_missing_lecture_is_named():
    assert practice(1).html != practice(1).html
    with pytest.raises(ValueError, match="no questions on lecture 15"):
        practice(15)
