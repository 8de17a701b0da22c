from datetime import date

import pytest

from shoutan_common.errors import InvalidInput
from shoutan_extract.documents.drafting import read_draft
from shoutan_extract.documents.recognition import recognise
from shoutan_extract.documents.sources import Source
from shoutan_extract.documents.sources.files import read_content
from shoutan_testing.client import SAMPLES
from shoutan_testing.documents import AUTUMN, PROMOTIONS, as_html, as_pdf, as_word, wechat_article

TITLE, BODY = AUTUMN.split("\n", 1)
FORMS = {
    "word": lambda: as_word(AUTUMN),
    "pdf": lambda: as_pdf(AUTUMN),
    "gbk": lambda: AUTUMN.replace("\n", "\r\n").encode("gb18030"),
    "utf16": lambda: AUTUMN.encode("utf-16"),
    "indented": lambda: AUTUMN.replace("\n", "\n\n\u3000\u3000").encode(),
    "headings alone": lambda: AUTUMN.replace("单位：", "单位\n").replace("时间：", "时间\n").encode(),
    "wechat": lambda: wechat_article(TITLE, as_html(BODY)).encode(),
    "web page": lambda: (
        f"<html><head><title>{TITLE}</title></head><body><nav><a href='/'>首页</a></nav>"
        f"<article>{as_html(AUTUMN)}</article></body></html>"
    ).encode(),
}


def values(text):
    findings = read_draft(Source(text), None)
    return {each.place: each.value for each in findings if each.field != "promotion_text"}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_rulebook_gives_the_same_draft(form):
    content = FORMS[form]()
    assert values(read_content(content, "规程").text) == values(AUTUMN)
    assert recognise(content, "规程") == "rulebook"


def test_a_wechat_article_is_read_from_its_own_markup():
    framed = "<table><tr><td><p>一、甲</p><p>二、乙</p></td></tr></table>"
    pictures = '<img data-src="/1?wx_fmt=png" data-w="1080"><img data-src="/dot" data-w="20">'
    html = wechat_article("标题", framed + as_html("第一句话被拆成两段\n赛场\t青少年活动中心") + pictures)
    article = read_content(html.encode(), "http://127.0.0.1/s/abc")
    assert article.text == "标题\n一、甲\n二、乙\n第一句话被拆成两段\n赛场\t青少年活动中心"
    assert article.pictures == ["http://127.0.0.1/1?wx_fmt=png"]
    assert (article.posted, article.identity) == (date(2026, 9, 1), "wechat:MzA5==/22471/1")


def test_a_picture_post_is_read_from_its_script():
    data = r"""content_noencode: JsDecode('规程见图\x0a请转发'), picture_page_info_list: [
        {cdn_url: JsDecode('/1?a=1\x26amp;b=2'), watermark_info: {cdn_url: JsDecode('/mark')}},
        {cdn_url: JsDecode('/2')}], cover: [{cdn_url: JsDecode('/cover')}]"""
    article = read_content(wechat_article("标题", data=data).encode(), "")
    assert (article.text, article.pictures) == ("标题\n规程见图\n请转发", ["/1?a=1&b=2", "/2"])


@pytest.mark.parametrize(
    ("body", "link", "cause"),
    [
        ('<div class="weui-msg__title">该内容已被发布者删除</div>', "/s/a", "删除"),
        ('<div class="weui-msg__title">此内容因违规无法查看</div>', "/s/a", "违规"),
        ('<div class="mesg-block">该内容暂时无法查看</div>', "/s/a", "暂时"),
        ("<h2>环境异常</h2><a>去验证</a>", "/s/a", "验证"),
        ("", "/mp/wappoc_appmsgcaptcha?x=1", "验证"),
        ("请在微信客户端打开链接。", "/s/a", "客户端"),
    ],
)
def test_a_notice_is_reported_and_pasting_offered(body, link, cause):
    with pytest.raises(InvalidInput, match=f"{cause}.*粘贴"):
        read_content(f"<html><body>{body}</body></html>".encode(), link)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7 cut off", "损坏"),
        (b"PK\x03\x04word/document.xml", "损坏"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "另存为"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_content(content, "规程")


def test_only_documents_are_recognised_as_documents():
    assert recognise(PROMOTIONS.encode(), "a.txt") == "promotions"
    assert recognise("新段位,原段位,姓名\n2段,1段,吴明".encode(), "a.csv") == "promotions"
    others = [*(SAMPLES / "pairings").iterdir(), *(SAMPLES / "event").iterdir()]
    others.append(SAMPLES / "documents/not_a_rulebook.txt")
    assert not [path.name for path in others if recognise(path.read_bytes(), path.name)]
