"""Turn text into HTML in which mathematics is typeset and nothing else has any effect."""

import html
import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

# As in Pandoc, a lone $ opens before a character and closes after one, so "$5 or $6" is text.
_SPECIAL = re.compile(
    r"`(?P<code>[^`\n]{1,500})`"
    r"|\$\$(?P<block>[^$]{1,2000})\$\$"
    r"|(?<!\\)\$(?P<inline>[^\s$](?:[^$\n]{0,1000}[^\s$\\])?)\$(?!\d)"
)
_MACRO = re.compile(r"\\(def|(re)?new|Declare)")  # A few of these can expand without end.
# The converter passes on links, colours and whatever is in \text{}, so we write its tree out.
_ELEMENTS = re.compile(
    r"math|m(row|i|n|o|text|space|style|frac|sqrt|root|sub|sup|subsup|under|over|underover|table|tr|td)"
)
_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"}
_ATTRIBUTES |= {"linethickness", "columnalign"}


def typeset(text: str) -> Markup:
    """Show anybody's text as it was typed, with `$...$` as MathML, which browsers draw offline."""
    return _render(text, _mathml)


def for_jupyter(text: str) -> Markup:
    """Do the same for a Markdown cell, where JupyterLab typesets the mathematics itself."""

    def tex(source: str, block: bool) -> str:
        fence = "$$" if block else "$"
        return fence + " ".join(source.replace("<", r"\lt ").replace(">", r"\gt ").split()) + fence

    # A $ that is no mathematics gets an element of its own, which MathJax cannot pair with another.
    return _render(text, tex, dollar="<span>&#36;</span>")


def markdown(source: str) -> Markup:
    """Format the instructor's own text, without its headings and solution markers."""
    text = re.sub(r"(?m)^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*$|^#+ .*$", "", source)
    text = re.sub(r"\$\$([^$]+)\$\$", lambda block: f"\n\n$$\n{block[1].strip()}\n$$\n\n", text)
    return Markup(_MARKDOWN(text))


def _render(text: str, formula: Callable[[str, bool], str], dollar: str = "$") -> Markup:
    pieces, start = [], 0
    for match in _SPECIAL.finditer(text):
        pieces.append(_escape(text[start : match.start()]).replace("$", dollar))
        if match["code"]:
            pieces.append(f"<code>{_escape(match['code'])}</code>")
        else:
            pieces.append(formula(match["block"] or match["inline"], bool(match["block"])))
        start = match.end()
    return Markup("".join(pieces) + _escape(text[start:]).replace("$", dollar))


def _escape(text: str) -> str:
    return html.escape(text).replace("\n", "<br>")


def _mathml(source: str, block: bool) -> str:
    as_typed = f"<code>${_escape(source)}$</code>"
    if _MACRO.search(source):
        return as_typed
    try:
        tree = convert_to_element(source, display="block" if block else "inline")
        return f'<span title="{html.escape(source)}">{_serialise(tree)}</span>'
    except Exception:  # The converter has an error of its own for each slip.
        return as_typed


def _serialise(element: Element) -> str:
    if not _ELEMENTS.fullmatch(element.tag):
        raise ValueError(f"<{element.tag}> could hide what was typed")
    kept = {name: value for name, value in element.items() if name in _ATTRIBUTES}
    if element.tag == "mspace":
        kept["width"] = "0.2em"
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in kept.items())
    inside = html.escape(html.unescape(element.text or "")) + "".join(map(_serialise, element))
    if element.tag == "mi" and len(inside) > 1:  # Browsers leave no space after "sin".
        return f'<mrow><mspace width="0.15em"/><mi>{inside}</mi><mspace width="0.15em"/></mrow>'
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return _mathml(text, False)

    def block_math(self, text: str) -> str:
        return _mathml(text, True)


_MARKDOWN = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["table", "math"])
