"""A course's Markdown: its pictures and diagrams, and a lesson's passages."""

import hashlib
import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote
from uuid import UUID

from shoutan_common import diagrams
from shoutan_common.errors import InvalidInput
from shoutan_common.pictures import picture_type, without_metadata
from shoutan_common.tables.courses import CoursePicture

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

PASSAGE_CHARACTERS = 500

_CODE_OR_PICTURE = re.compile(
    r"""(?P<ticks>`+)(?s:.*?)(?P=ticks)
      | !\[(?P<caption>[^]\n]{0,200})]
        \(<?(?P<source>(?:[^()<>"\n]|\([^()\n]{0,50}\)){1,300})>?\s?(?:"[^"\n]{0,200}")?\)""",
    re.VERBOSE,
)


def digest_of(content: bytes) -> UUID:
    return UUID(bytes=hashlib.sha256(content).digest()[:16])


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).disable("inline")


class Illustrations:
    """Gathers the pictures that a course's texts show."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = {path.casefold(): content for path, content in files.items()}
        self.pictures: dict[str, CoursePicture] = {}

    def prepare(self, markdown: str, path: str) -> str:
        """Check its diagrams, and point its pictures at the route that serves them."""
        if diagrams.FENCE in markdown:
            for token in _parser().parse(markdown):
                if token.type == "fence" and token.info.strip() == diagrams.FENCE:
                    diagrams.read_diagram(token.content)

        def link(match: re.Match[str]) -> str:
            if match["ticks"]:
                return match[0]
            picture = self._picture(unquote(match["source"].strip()).replace("\\", "/"), path)
            return f"![{match['caption']}](/api/course-pictures/{picture.id})"

        return _CODE_OR_PICTURE.sub(link, markdown)

    def _picture(self, source: str, path: str) -> CoursePicture:
        for folder in (posixpath.dirname(path), ""):
            name = posixpath.normpath(posixpath.join(folder, source)).casefold()
            if name in self._files and name not in self.pictures:
                content = without_metadata(self._files[name])
                if not (media_type := picture_type(content)):
                    raise InvalidInput(f"图片“{source}”要是 JPEG、PNG、WebP 或 HEIC。")
                self.pictures[name] = CoursePicture(
                    id=digest_of(content), media_type=media_type, content=content
                )
            if name in self.pictures:
                return self.pictures[name]
        raise InvalidInput(f"找不到图片“{source}”，请把它放进课程文件夹。")


class Section(NamedTuple):
    headings: tuple[str, ...]  # Outermost first.
    text: str


def split_passages(markdown: str) -> Iterator[Section]:
    """Whole paragraphs under one heading, up to about PASSAGE_CHARACTERS. A diagram stays with its text."""
    lines, tokens = markdown.split("\n"), _parser().parse(markdown)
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
