"""Inputs for a page's fields, and buttons for its actions."""

from typing import Any

from cogscope.figures.html import Child, Html, h
from cogscope.figures.wording import significant
from cogscope.numerics.parameter import Parameter
from cogscope.pages.kit.fields import Choice, Toggle, Words
from cogscope.pages.kit.page import Page

_MOST_RADIO_LETTERS = 36


def control(page: Page, name: str, label: Child = None, note: Child = None) -> Html:
    """The input that suits a field, with its label, a note, and the reason for any refusal."""
    field = page.declared[name]
    label = label or field.meaning
    inputs: Child
    if isinstance(field, Parameter):
        inputs = [_label(name, label), _number(page, field), _slider(page, field)]
    elif isinstance(field, Toggle):
        box = h("input", type="checkbox", checked=page.state[name], **_named(page, name))
        inputs = h("label.tick", box, label)
    elif isinstance(field, Choice):
        inputs = _choice(page, field, label)
    elif isinstance(field, Words) and field.longest > 200:
        inputs = [_label(name, label), h("textarea", _text(page, name), **_named(page, name))]
    else:
        box = h("input", type="text", value=_text(page, name), **_named(page, name))
        inputs = [_label(name, label), box]
    kind = "sliding" if isinstance(field, Parameter) else "plain"
    return h(f"div.control.{kind}", inputs, _remarks(page, name, note))


def number_field(page: Page, name: str, label: Child = None, note: Child = None) -> Html:
    """A parameter's number field, without its slider."""
    field: Any = page.declared[name]
    label = _label(name, label or field.meaning)
    return h("div.control.sliding", label, _number(page, field), _remarks(page, name, note))


def button(label: Child, action: str, value: object = None, kind: str = "", **more: object) -> Html:
    """`kind` is "primary", "quiet" or nothing.

    A double click or a held key presses it once, unless it has `data_repeats`.
    """
    tag = f"button.{kind}" if kind else "button"
    return h(tag, label, type="button", data_action=action, value=value, **more)


def file_drop(action: str, prompt: Child, accept: str = "") -> Html:
    """Takes files by dialogue or by a drop anywhere on the page, into the event's `files`."""
    chooser = h("input", type="file", multiple=True, accept=accept or None, data_action=action)
    return h("label.file-drop", h("span", prompt), chooser)


def _named(page: Page, name: str) -> dict[str, object]:
    return {
        "id": f"field-{name}",
        "name": name,
        "autocomplete": "off",
        "aria_invalid": "true" if name in page.refused else None,
        "aria_describedby": f"remarks-{name}",
    }


def _text(page: Page, name: str) -> str:
    refusal = page.refused.get(name)
    return refusal.typed if refusal else page.declared[name].format(page.state[name])


def _label(name: str, label: Child) -> Html:
    return h("label", label, for_=f"field-{name}")


def _remarks(page: Page, name: str, note: Child) -> Html:
    reason = page.refused[name].reason if name in page.refused else page.declined.get(name)
    problem = h("p.problem", reason, role="alert") if reason else None
    still = None
    if in_use := page.outdated().get(name):
        undo = button("Put it back", "revert", kind="quiet")
        still = h("p.still", f"The results are still for {in_use}. ", undo)
    return h(
        "div.remarks", problem, still, h("div.note", note) if note else None, id=f"remarks-{name}"
    )


def _number(page: Page, parameter: Parameter) -> Html:
    name = parameter.name
    text = _text(page, name)
    if name not in page.refused and page.state[name] == parameter.start and not parameter.whole:
        text = f"{parameter.start:.3g}" if len(text) > 8 else text
    # A browser's own number box drops what it dislikes, so that "2,5" arrives as 25.
    return h(
        "input.number",
        type="text",
        value=text,
        role="spinbutton",
        aria_valuenow=parameter.format(page.state[name]),
        inputmode="decimal" if parameter.domain[0] >= 0 else None,  # that keypad has no minus
        **_named(page, name),
    )


def _slider(page: Page, parameter: Parameter) -> Html:
    value = page.state[parameter.name]
    return h(
        "input",
        type="range",
        min=parameter.to_slider(parameter.slider[0]),
        max=parameter.to_slider(parameter.slider[1]),
        step=parameter.step,
        value=parameter.to_slider(value),
        id=f"slider-{parameter.name}",
        data_action="slide",
        data_name=parameter.name,
        autocomplete="off",
        aria_label=f"{parameter.name} slider",
        aria_valuetext=significant(value),
    )


def _choice(page: Page, field: Choice, label: Child) -> Child:
    chosen, options = page.state[field.name], field.options.items()
    if len(options) > 4 or sum(len(text) for _, text in options) > _MOST_RADIO_LETTERS:
        listed = (h("option", text, value=key, selected=key == chosen) for key, text in options)
        return [_label(field.name, label), h("select", listed, **_named(page, field.name))]
    radio = {"type": "radio", "name": field.name, "autocomplete": "off"}
    radios = (
        h("label", h("input", value=key, checked=key == chosen, **radio), h("span", text))
        for key, text in options
    )
    # Without an id, a redraw may rename another group's ticked radio into this one, and untick it.
    return h("fieldset.choices", h("legend", label), h("div", radios), id=f"choices-{field.name}")
