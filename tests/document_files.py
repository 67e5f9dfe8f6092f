"""Small PDF, Word and EPUB files, built in memory."""

import io
import zipfile

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}


def text(x, y, words, size=10, font="plain"):
    """The operators that draw words, `y` points below the top of a US Letter page."""
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {792 - y} Td ({escaped}) Tj ET\n"


def lines(x, y, texts, size=10, font="plain", leading=12):
    return "".join(text(x, y + leading * n, words, size, font) for n, words in enumerate(texts))


def pdf(*pages, page_entries="", trailer_entries=""):
    """A PDF file with one string of operators for each page."""
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding >>"
        for name, font in FONTS.items()
    )
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< /Font << {fonts} >> >>",
    ]
    for n, content in enumerate(pages):
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources 3 0 R "
            f"/Contents {5 + 2 * n} 0 R {page_entries} >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, offsets = "%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        offsets.append(len(body))
        body += f"{number} 0 obj\n{content}\nendobj\n"
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(objects) + 1
    return (
        f"{body}xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n"
        f"<< /Size {size} /Root 1 0 R {trailer_entries} >>\nstartxref\n{len(body)}\n%%EOF\n"
    ).encode("cp1252")


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else None
            archive.writestr(name, content, method)
    return file.getvalue()


def word_paragraph(words, style=None, numbering=None, bold=False):
    """`numbering` is a list's id and the depth in it."""
    properties = f'<w:pStyle w:val="{style}"/>' if style else ""
    if numbering:
        list_id, depth = numbering
        properties += f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    run_properties = "<w:rPr><w:b/></w:rPr>" if bold else ""
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r>{run_properties}<w:t>{words}</w:t></w:r></w:p>"


def word_style(name, more=""):
    return (
        f'<w:style w:type="paragraph" w:styleId="{name.replace(" ", "")}">'
        f'<w:name w:val="{name}"/>{more}</w:style>'
    )


def docx(body, styles="", numbering="", prolog="", more=None):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return zipped(
        {
            "word/document.xml": f"{prolog}<w:document {namespace}><w:body>{body}</w:body>"
            "</w:document>",
            "word/styles.xml": f"<w:styles {namespace}>{styles}</w:styles>",
            "word/numbering.xml": f"<w:numbering {namespace}>{numbering}</w:numbering>",
        }
        | (more or {})
    )


def epub(chapters, more=None):
    """A book whose spine has these chapters in order, and whose archive has them backwards."""
    items = "".join(
        f'<item id="c{n}" href="text/part%20{n}.xhtml" media-type="application/xhtml+xml"/>'
        for n in range(len(chapters))
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
            "book/p.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
        }
        | {f"book/text/part {n}.xhtml": chapters[n] for n in reversed(range(len(chapters)))}
        | (more or {})
    )
