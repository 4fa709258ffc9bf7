"""Markdown from anyone, as HTML in which their tags are text and nothing is fetched."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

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

Attachments = Mapping[str, Mapping[str, str]]


def prose(text: str, attachments: Attachments | None = None) -> Markup:
    """Return Markdown as HTML. `attachments` are a notebook cell's pictures."""
    if len(text) > _LONGEST:
        return Markup("<pre>{}</pre>").format(text)
    if "\\)" in text or "\\]" in text:
        text = _BRACKETED.sub(_in_dollars, text)
    return Markup(_MARKDOWN.render(text, {"attachments": attachments or {}}))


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
    if re.match(r"data:image/(png|jpeg|gif|webp);base64,", source):
        return f'<img src="{escape(source)}" alt="{escape(alt)}">'
    return f"<em>[picture: {escape(alt or source[:100])}]</em>"


def _heading(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """A heading in an answer is no heading of the page."""
    return "<p><strong>" if tokens[at].nesting > 0 else "</strong></p>"


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, _math)
    for rule in ("heading_open", "heading_close"):
        parser.add_render_rule(rule, _heading)
    parser.add_render_rule("image", _image)
    return parser


_MARKDOWN = _parser()
