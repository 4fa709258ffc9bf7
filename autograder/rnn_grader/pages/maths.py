"""LaTeX as MathML, which browsers draw with no script and no download."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

_LONGEST = 3000
# Macros can expand without end.
_MACROS = re.compile(r"\\(def|(re)?newcommand|newenvironment|DeclareMathOperator)")
_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "largeop"),
    *("linethickness", "mathvariant", "movablelimits", "stretchy", "width", "minsize", "maxsize"),
}


def mathml(latex: str, block: bool) -> str:
    """Return a formula as safe HTML; as its source, if it cannot be drawn."""
    if len(latex) <= _LONGEST and not _MACROS.search(latex):
        # The converter knows aligned equations by one name only.
        known = re.sub(r"(\\(?:begin|end))\{(?:aligned|align)\}", r"\1{align*}", latex)
        known = re.sub(r"\\(?:begin|end)\{equation\*?\}", "", known)
        known = re.sub(r"(?<!\\)%", r"\\%", known)  # Nobody means a comment by "50%".
        try:
            return _serialise(convert_to_element(known, display="block" if block else "inline"))
        except Exception:  # Its errors have no common base, and a typo must not stop a page.
            pass
    return f"<code>{escape(latex)}</code>"


def _serialise(element: Element) -> str:
    """The converter's own serialiser lets HTML through \\text, and scripts through \\href."""
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES
    )
    inside = escape(unescape(element.text or "")) + "".join(map(_serialise, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"
