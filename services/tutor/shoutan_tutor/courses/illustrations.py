"""The pictures and diagrams in a course's Markdown."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import unquote

from shoutan_common import diagrams
from shoutan_common.errors import InvalidInput
from shoutan_common.pictures import picture_type, without_metadata
from shoutan_common.tables.courses import CoursePicture
from shoutan_tutor.courses.files import digest_of
from shoutan_tutor.courses.markdown import parse_blocks

_CODE_OR_PICTURE = re.compile(
    r"""(?P<ticks>`+)(?s:.*?)(?P=ticks)
      | !\[(?P<caption>[^]\n]{0,200})]
        \(<?(?P<source>(?:[^()<>"\n]|\([^()\n]{0,50}\)){1,300})>?\s?(?:"[^"\n]{0,200}")?\)""",
    re.VERBOSE,
)


class Illustrations:
    """Gathers the pictures that a course's texts show."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = {path.casefold(): content for path, content in files.items()}
        self.pictures: dict[str, CoursePicture] = {}

    def prepare(self, markdown: str, path: str) -> str:
        """Check its diagrams, and point its pictures at the route that serves them."""
        if diagrams.FENCE in markdown:
            for token in parse_blocks(markdown):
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
