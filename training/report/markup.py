"""HTML in which text stays text: a `str` is escaped unless `tag` made it."""

from collections.abc import Iterable
from html import escape


class Html(str):
    """Markup, safe as it is."""


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """An attribute's trailing underscore is dropped, and others become hyphens."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items()
    )
    inside = "".join(child if isinstance(child, Html) else escape(str(child)) for child in children)
    return Html(f"<{name}{written}>{inside}</{name}>")


def table(headings: Iterable[str], rows: Iterable[Iterable[object]], **attributes: object) -> Html:
    head = tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("table", head, body, **attributes)
