from playwright.sync_api import expect

from tests.browser.tab import idle, type_over


def test_an_exact_match_has_one_guess_rate_and_every_slider_has_a_name(visit):
    tab = visit("compare.html")
    tab.get_by_label("True model").select_option("slots")
    type_over(tab.locator("#field-K"), "2.5")
    idle(tab)
    expect(tab.locator("#slot-lesson dd")).to_have_text(["38%", "38%", "never"])
    tab.get_by_label("True model").select_option("imm_full")
    expect(tab.locator("#slot-s")).to_contain_text("Selectivity")
    expect(tab.locator("#remarks-s")).to_contain_text("distance")
