"""Official-account articles, read from their own markup: general extractors lose text and pictures."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from html import unescape
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from shoutan_common.clock import BEIJING
from shoutan_common.errors import InvalidInput
from shoutan_extract.documents.sources.fetching import PASTE_INSTEAD

HOST = "mp.weixin.qq.com"
BLOCKS = "p, section, div, br, li, tr, blockquote, h1, h2, h3, h4, h5, h6"
MIN_PICTURE_WIDTH = 300  # Narrower ones are ornaments.
NOTICES = {
    "已被发布者删除|deleted by the author": "这篇文章已被发布者删除。",
    "违规无法查看": "这篇文章因违规已无法查看。",
    "暂时无法查看": "这篇文章暂时无法查看。",
    "环境异常.*去验证": "微信要求验证后才能查看这篇文章，系统无法读取。",
    "请在微信客户端": "这篇文章只能在微信客户端里打开。",
}
MAX_NOTICE_CHARACTERS = 500


@dataclass(frozen=True)
class Article:
    text: str
    pictures: list[str] = field(default_factory=list)
    posted: date | None = None
    identity: str | None = None  # The same for an article's short link and its long ones.


def read_article(html: str, url: str) -> Article | None:
    """None for a page that is not WeChat's."""
    page = LexborHTMLParser(html)
    page.strip_tags(["script", "style"])
    if not page.css_first("#js_article, #js_content"):
        _refuse_notice(page, url)
        return None

    title = page.css_first('meta[property="og:title"]')
    body = page.css_first("#js_content")
    data = html.partition("window.cgiDataNew")[2]
    pictures = _pictures(body) if body else _posted_pictures(data)
    text = (body and _text_of(body).strip()) or _script_string(data, "content_noencode")
    stamp = re.search(r"""(?:ori_create_time:|var ct =)\s*['"](\d{10})['"]""", html)
    names = [re.search(rf"""var {name}\s*=[\s"|]*"([^"\s|]+)\"""", html) for name in ("biz", "mid", "idx")]
    return Article(
        text=f"{(title and title.attributes.get('content')) or ''}\n{text}",
        pictures=[urljoin(url, picture) for picture in dict.fromkeys(pictures)],
        posted=datetime.fromtimestamp(int(stamp[1]), BEIJING).date() if stamp else None,
        identity="wechat:" + "/".join(name[1] for name in names if name) if all(names) else None,
    )


def _refuse_notice(page: LexborHTMLParser, url: str) -> None:
    """WeChat answers 200 with a notice in the article's place."""
    shown, link = page.body.text(strip=True) if page.body else "", urlsplit(url)
    if link.path.startswith(("/mp/wappoc_appmsgcaptcha", "/mp/verify")):
        shown = "环境异常，去验证"
    if len(shown) < MAX_NOTICE_CHARACTERS or page.css_first(".weui-msg__title"):
        for sign, cause in NOTICES.items():
            if re.search(sign, shown, re.DOTALL):
                raise InvalidInput(cause + PASTE_INSTEAD)
    if link.hostname == HOST:
        raise InvalidInput(f"这个链接不是可以读取的公众号文章。{PASTE_INSTEAD}")


def _text_of(body: LexborNode) -> str:
    """Spans are joined, blocks are lines, and a table's row is a line with tabs."""
    row_break, cell_break = "\u2029", "\u2028"  # They outlast the collapsing of the markup's own spaces.
    for cell in body.css("td, th"):
        cell.insert_after(cell_break)
    # Editors also use a table as a frame: only cells that have neighbours are kept on one line.
    in_rows = {block.mem_id for block in body.css(":is(td, th):not(:only-child) *")}
    for block in body.css(BLOCKS):
        block.insert_before(" " if block.mem_id in in_rows else row_break)
        block.insert_after(" " if block.mem_id in in_rows else row_break)
    lines = re.sub(r"[ \t\r\n]+", " ", body.text()).split(row_break)
    rows = ("\t".join(cell.strip() for cell in line.split(cell_break)).rstrip() for line in lines)
    return "\n".join(filter(None, rows))


def _pictures(body: LexborNode) -> list[str]:
    images = (image.attributes for image in body.css("img[data-src]"))
    return [
        source
        for image in images
        if (source := image["data-src"]) and not re.search("wx_fmt=(gif|svg)", source)
        if not ((width := image.get("data-w") or "").isdecimal() and int(width) < MIN_PICTURE_WIDTH)
    ]


def _posted_pictures(data: str) -> list[str]:
    """Each picture's own address comes first in its entry; the nested ones are watermarks and covers."""
    listing, depth, found = data.partition("picture_page_info_list")[2], 0, []
    for token in re.finditer(r"cdn_url:\s*(?:JsDecode\()?'([^']*)'|'[^']*'|([\[{])|([\]}])", listing):
        depth += bool(token[2]) - bool(token[3])
        if token[3] and depth <= 0:
            break
        if token[1] and depth == 2:
            found.append(_decode(token[1]))
    return found


def _script_string(data: str, key: str) -> str:
    found = re.search(rf"{key}:\s*(?:JsDecode\()?'([^']*)'", data)
    body = LexborHTMLParser(_decode(found[1]).replace("\n", "<br>")).body if found else None
    return _text_of(body) if body else ""


def _decode(escaped: str) -> str:
    return unescape(re.sub(r"\\x([0-9a-fA-F]{2})", lambda code: chr(int(code[1], 16)), escaped))
