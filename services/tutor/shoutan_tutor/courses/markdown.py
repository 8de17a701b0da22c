"""A lesson's Markdown, cut into passages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

PASSAGE_CHARACTERS = 500

parse_blocks = MarkdownIt("commonmark", {"html": False}).disable("inline").parse


class Section(NamedTuple):
    headings: tuple[str, ...]  # Outermost first.
    text: str


def split_passages(markdown: str) -> Iterator[Section]:
    """Whole paragraphs under one heading, up to about PASSAGE_CHARACTERS. A diagram stays with its text."""
    lines, tokens = markdown.split("\n"), parse_blocks(markdown)
    headings: dict[str, str] = {}
    text = ""
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        if token.type == "heading_open":
            if text:
                yield Section(tuple(headings.values()), text)
            headings = {tag: heading for tag, heading in headings.items() if tag < token.tag}
            headings[token.tag], text = tokens[index + 1].content[:100], ""
            continue
        block, is_fence = "\n".join(lines[slice(*token.map)]).strip(), token.type == "fence"
        for piece in _pieces(block, PASSAGE_CHARACTERS * (8 if is_fence else 2)):
            if text and not is_fence and len(text) + len(piece) > PASSAGE_CHARACTERS:
                yield Section(tuple(headings.values()), text)
                text = ""
            text = f"{text}\n\n{piece}".lstrip()
            if len(text) > PASSAGE_CHARACTERS * 4:
                yield Section(tuple(headings.values()), text)
                text = ""
    if text:
        yield Section(tuple(headings.values()), text)


def _pieces(block: str, most: int) -> list[str]:
    """A block that is too long is cut at the end of a sentence or line, where there is one."""
    return re.findall(rf"(?s).{{1,{most}}}(?:\Z|(?<=[。！？\n]))|.{{{most}}}", block)
