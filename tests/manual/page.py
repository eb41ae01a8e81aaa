"""A page of the manual, taken apart."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token


@dataclass
class Block:
    """An example. Its fence gives a language, then a file name or `not-run: REASON` if need be."""

    line: int
    text: str
    language: str
    file: str
    excuse: str

    @classmethod
    def of(cls, token: Token) -> "Block":
        words, _, excuse = token.info.partition("not-run:")
        language, _, file = words.partition(" ")
        return cls(token.map[0] + 1, token.content, language, file.strip(), excuse.strip())


class Page:
    def __init__(self, path: Path, text: str | None = None) -> None:
        tokens = MarkdownIt().enable("table").parse(text or path.read_text())
        inline = [child for token in tokens for child in token.children or []]
        self.path = path
        self.blocks = [Block.of(token) for token in tokens if token.type in ("fence", "code_block")]
        self.spans = [token.content for token in inline if token.type == "code_inline"]
        self.links = [t.attrs[key] for t in inline for key in ("href", "src") if key in t.attrs]
        self.anchors = [
            re.sub(r"[^\w -]", "", title.content.lower()).replace(" ", "-")
            for opening, title in zip(tokens, tokens[1:])
            if opening.type == "heading_open"
        ]
