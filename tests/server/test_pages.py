import re
from urllib.parse import urljoin
from urllib.request import urlopen

from mathviz.app.catalog import LESSONS


def fetch(url):
    with urlopen(url) as reply:
        return reply.read().decode(errors="replace")


def test_no_link_is_dead(site):
    pages = {f"{site}/{path}": fetch(f"{site}/{path}") for path in ("", "guide", *LESSONS)}
    links = {
        urljoin(url, link.replace("&amp;", "&"))
        for url, page in pages.items()
        for link in re.findall(r'<(?:a|img|link|script) [^>]*?(?:href|src)="([^"]+)"', page)
    }
    assert links >= set(pages)
    for link in links - set(pages):
        assert link.startswith(site)
        fetch(link)


def test_the_home_page_pictures_every_lesson_and_loads_no_bokeh(site):
    home = fetch(site)
    assert all(f"{slug}-{theme}.webp" in home for slug in LESSONS for theme in ("light", "dark"))
    assert "bokeh" not in home + fetch(f"{site}/guide")
