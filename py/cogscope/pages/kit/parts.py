"""Pieces of HTML that many pages use."""

from cogscope.figures.html import Child, Html, h
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.page import Page


def slot(name: str, tag: str = "div", lazy: bool = False) -> Html:
    """A place for the view's entry of that name, redrawn only when that entry changes."""
    return h(f"{tag}.slot", id=f"slot-{name}", data_lazy=lazy, data_slot=name)


def readouts(*pairs: tuple[Child, Child]) -> Html:
    """Labelled numbers in a row."""
    return h("dl.readouts", (h("div", h("dt", label), h("dd", value)) for label, value in pairs))


def code_block(title: str, code: str) -> Html:
    copy = h("button.quiet", "Copy", type="button", data_copy=True, aria_label=f"Copy {title}")
    listing = h("pre", h("code", code), tabindex=0, role="group", aria_label=title)
    return h("div.code", h("div.code-head", h("span", title), copy), listing)


def progress_bar(page: Page) -> Html:
    """The content of `slot("progress")`, which a page puts wherever its job should show."""
    if not page.task:
        return Html()
    fraction, label = page.progress
    bar = h("progress", value=round(fraction, 3), aria_label="Progress")
    return h("div.progress", bar, h("span", label), button("Cancel", "cancel"))


def notice(page: Page) -> Html:
    if not page.notice:
        return Html()
    dismiss = button("Dismiss", "dismiss", kind="quiet")
    return h("div.notice", h("p", page.notice, role="alert"), dismiss)


def outdated_note(page: Page) -> Html:
    """While this is on show, the page's figures are faded and its numbers crossed out."""
    if not (in_use := page.outdated()):
        return Html()
    values = ", ".join(f"{name} = {text or 'nothing'}" for name, text in in_use.items())
    return h("p.unseen", f"The results are still for {values}.", role="status")
