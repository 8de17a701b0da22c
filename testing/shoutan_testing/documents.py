"""Regulations in the forms that organisers bring, and a web site to link to."""

from contextlib import contextmanager
from io import BytesIO

from aiohttp import web

from shoutan_testing.client import SAMPLES
from shoutan_testing.http import serving

AUTUMN, VAGUE, NOT_A_RULEBOOK, PROMOTIONS = (
    (SAMPLES / "documents" / f"{name}.txt").read_text()
    for name in ("rulebook_autumn", "rulebook_vague", "not_a_rulebook", "promotions")
)


class Site(dict):
    """Paths, each with its HTML, its bytes or its handler."""

    url = ""

    def __init__(self):
        self.visits = []

    @contextmanager
    def running(self):
        app = web.Application()
        app.add_routes([web.get("/{path:.*}", self._serve)])
        with serving(app) as self.url:
            yield self

    def allow(self, monkeypatch):
        monkeypatch.setenv("SHOUTAN_FETCH_ALLOW", f'["{self.url.removeprefix("http://")}"]')

    async def _serve(self, request):
        self.visits.append(request)
        page = self.get(request.path)
        if callable(page):
            return await page(request)
        return web.Response(
            body=page.encode() if isinstance(page, str) else page, status=200 if page else 404
        )


def redirect(location):
    async def handler(_):
        return web.Response(status=302, headers={"Location": location})

    return handler


def as_html(text):
    """Each line is split over spans, as WeChat's editor leaves it. Tabs make a table."""

    def paragraph(line):
        return f"<p><span>{line[:5]}</span><span>{line[5:]}</span></p>"

    lines = [line for line in text.splitlines() if line]
    rows = [
        "".join(f"<td>{paragraph(cell)}</td>" for cell in line.split("\t")) for line in lines if "\t" in line
    ]
    prose = "".join(paragraph(line) for line in lines if "\t" not in line)
    return f"{prose}<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def wechat_article(title, body="", data=""):
    content = f'<div id="js_content" style="visibility: hidden; opacity: 0">{body}</div>' if body else ""
    return f"""<!DOCTYPE html><html><head><title></title><meta property="og:title" content="{title}"></head>
    <body><div id="js_article">{content}<div>微信扫一扫关注该公众号</div></div>
    <script>var biz = "MzA5==" || ""; var mid = "" || "22471"; var idx = "1"; var item_show_type = 5;
    window.cgiDataNew = {{ori_create_time: '1788192000' * 1, {data}}};</script></body></html>"""


def as_word(text):
    import docx

    document, file = docx.Document(), BytesIO()
    for line in text.splitlines():
        if "\t" in line:
            cells = line.split("\t")
            for cell, words in zip(document.add_table(1, len(cells)).rows[0].cells, cells, strict=True):
                cell.text = words
        else:
            document.add_paragraph(line)
    document.save(file)
    return file.getvalue()


def as_pdf(text, line_length=36):
    """Long lines are broken at the margin."""
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.pdfgen.canvas import Canvas

    registerFont(UnicodeCIDFont("STSong-Light"))
    file = BytesIO()
    canvas = Canvas(file)
    pen = canvas.beginText(50, 800)
    pen.setFont("STSong-Light", 12, 16)
    for line in text.replace("\t", "    ").splitlines():
        for start in range(0, len(line), line_length):
            pen.textLine(line[start : start + line_length])
    canvas.drawText(pen)
    canvas.save()
    return file.getvalue()


def as_picture(text):
    import pypdfium2

    file = BytesIO()
    pypdfium2.PdfDocument(as_pdf(text))[0].render(scale=2).to_pil().save(file, "PNG")
    return file.getvalue()
