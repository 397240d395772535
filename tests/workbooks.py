"""Small xlsx workbooks, written as a spreadsheet writes them."""

import io
import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def workbook(sheets, extra="", *, after="", active=None, hidden=()):
    """`sheets` maps names to rows. A text that starts with # is an error; `extra` is raw rows.

    A text that starts with < is a cell's raw content, and `after` is raw XML after the rows.
    """
    shared = {}

    def cell(place, value):
        if not isinstance(value, str):
            return "" if value is None else f'<c r="{place}"><v>{value!r}</v></c>'
        if value.startswith("<"):
            return f'<c r="{place}">{value}</c>'
        if value.startswith("#"):
            return f'<c r="{place}" t="e"><v>{value}</v></c>'
        return f'<c r="{place}" t="s"><v>{shared.setdefault(value, len(shared))}</v></c>'

    def row(i, values):
        cells = "".join(cell(f"{chr(65 + j)}{i}", value) for j, value in enumerate(values))
        return f'<row r="{i}">{cells}</row>'

    def relation(name, kind, target):
        return f'<Relationship Id="{name}" Type="{RELATIONS}/{kind}" Target="{target}"/>'

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        names = links = ""
        for k, (name, rows) in enumerate(sheets.items(), 1):
            data = "".join(row(i, values) for i, values in enumerate(rows, 1)) + extra
            xml = f'<worksheet xmlns="{MAIN}"><sheetData>{data}</sheetData>{after}</worksheet>'
            archive.writestr(f"xl/worksheets/sheet{k}.xml", xml)
            state = ' state="hidden"' if name in hidden else ""
            names += f'<sheet name="{escape(name)}" sheetId="{k}"{state} r:id="r{k}"/>'
            links += relation(f"r{k}", "worksheet", f"worksheets/sheet{k}.xml")
        texts = "".join(f"<si><t>{escape(text)}</t></si>" for text in shared)
        view = f'<bookViews><workbookView activeTab="{active}"/></bookViews>' if active else ""
        root = relation("r", "officeDocument", "xl/workbook.xml")
        for name, xml in {
            "_rels/.rels": f'<Relationships xmlns="{PACKAGE}">{root}</Relationships>',
            "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{PACKAGE}">{links}'
            "</Relationships>",
            "xl/sharedStrings.xml": f'<sst xmlns="{MAIN}">{texts}</sst>',
            "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}">'
            f"{view}<sheets>{names}</sheets></workbook>",
        }.items():
            archive.writestr(name, xml)
    return file.getvalue()
