"""Markdown from anyone, as HTML in which their tags are text and nothing is fetched."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from rnn_grader.pages.maths import mathml

_LONGEST = 20_000
"""Longer text is shown as it was typed: some Markdown takes quadratic time."""

# Code and $$ come first, so that brackets inside them are passed over.
_BRACKETED = re.compile(
    r"```.*?```|`[^`\n]*`|\$\$.*?\$\$|\\\\?\((.{1,500}?)\\\\?\)|(?<!\w)\\\[(.{1,500}?)\\\]",
    re.DOTALL,
)

_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")
_SPAN = re.compile(r"`[^`]+`|\$\$?[^$\s](?:[^$]*[^$\s])?\$\$?(?!\d)|\$ [^$]*\\[^$]* \$")

Attachments = Mapping[str, Mapping[str, str]]


def prose(text: str, attachments: Attachments | None = None) -> Markup:
    """Return Markdown as HTML. `attachments` are a notebook cell's pictures."""
    if len(text) > _LONGEST:
        return as_typed(text, attachments)
    if "\\)" in text or "\\]" in text:
        text = _BRACKETED.sub(_in_dollars, text)
    text = "\n\n".join(map(_whole_table, text.split("\n\n"))) if "|" in text else text
    return Markup(_MARKDOWN.render(text, {"attachments": attachments or {}}))


def as_typed(text: str, attachments: Attachments | None = None) -> Markup:
    """Return text with no markup drawn, and then its pictures."""
    links = "".join(f"![](attachment:{quote(name)})" for name in attachments or {})
    return Markup("<pre>{}</pre>").format(text) + prose(links[:_LONGEST], attachments)


def _whole_table(block: str) -> str:
    """A table drops the cells past its header's, and takes a bar in maths or code for a wall."""
    lines = block.split("\n")
    rule = next((at for at, line in enumerate(lines) if at and _RULE.fullmatch(line)), None)
    if rule is None or "```" in block:
        return block
    width = len(re.findall("-+", lines[rule]))
    for at in range(rule - 1, len(lines)):
        lines[at] = _SPAN.sub(_without_bars, lines[at])
        cells = re.split(r"(?<!\\)\|", re.sub(r"^\s*\||(?<!\\)\|\s*$", "", lines[at]))
        if len(cells) > width:
            lines[at] = "|{}|".format(
                "|".join([*cells[: width - 1], r"\|".join(cells[width - 1 :])])
            )
    return "\n".join(lines)


def _without_bars(found: re.Match[str]) -> str:
    if found[0].startswith("`"):
        return re.sub(r"(?<!\\)\|", r"\\|", found[0])
    return found[0].replace(r"\|", r"\Vert ").replace("|", r"\vert ")


def _in_dollars(found: re.Match[str]) -> str:
    return f"${found[1].strip()}$" if found[1] else f"$${found[2]}$$" if found[2] else found[0]


@lru_cache(maxsize=4096)
def _formula(latex: str, block: bool) -> str:
    return mathml(latex, block)


def _math(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    return _formula(tokens[at].content.strip(), tokens[at].type != "math_inline")


def _image(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    source, alt = str(tokens[at].attrs["src"]), tokens[at].content
    for kind, data in (
        env["attachments"].get(unquote(source).removeprefix("attachment:"), {}).items()
    ):
        source = f"data:{kind};base64,{''.join(data)}"
    if re.match(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,", source):
        return f'<img src="{escape(source)}" alt="{escape(alt)}">'
    return f"<em>[picture: {escape(alt or source[:100])}]</em>"


def _heading(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """A heading in an answer is no heading of the page."""
    return "<p><strong>" if tokens[at].nesting > 0 else "</strong></p>"


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.disable("reference")  # It would hide a line such as "[1]: Elman".
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, _math)
    for rule in ("heading_open", "heading_close"):
        parser.add_render_rule(rule, _heading)
    parser.add_render_rule("image", _image)
    return parser


_MARKDOWN = _parser()
