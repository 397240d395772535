"""The site's worker against the server's engine, for every lesson."""

import json
import math
from base64 import b64decode

import numpy as np

from mathviz.app.engine.messages import Load, Open
from mathviz.app.engine.visit import Visit
from mathviz.app.teaching.course import read_course
from tests.states import models

ASK = """async links => {
    const { root, worker } = JSON.parse(document.getElementById("site").textContent);
    const { port } = new SharedWorker(root + worker, { type: "module", extendedLifetime: true });
    const ask = request => new Promise((resolve, reject) => {
        port.onmessage = ({ data }) => {
            if (data.type === "reply") resolve(data.text);
            if (data.type === "failed") reject(data.cause);
        };
        port.postMessage({ type: "request", text: JSON.stringify(request), build: "" });
    });
    const scenes = [];
    for (const [lesson, query] of links) {
        await ask({ type: "Open", lesson });
        scenes.push(await ask({ type: "Load", query }));
    }
    return scenes;
}"""
# The status is the lesson's text, filled in with these.
READINGS = ("query", "settings", "values", "frames", "row", "final_step", "notices", "needs")
SERVER_ONLY = {"library", "library_digits"}  # scikit-learn's


def readings(packed):
    blobs, reply = json.loads(packed).values()

    def flat(name, value):
        if isinstance(value, dict) and "$" in value:
            blob = blobs[value["$"]]
            numbers = blob.get("float64")
            yield name, blob["value"] if numbers is None else np.frombuffer(b64decode(numbers))
        elif isinstance(value, dict):
            for key in value.keys() - SERVER_ONLY:
                yield from flat(f"{name}.{key}", value[key])
        else:
            yield name, value

    return dict(pair for name in READINGS for pair in flat(name, reply[name]))


def agree(ours, theirs):
    """To six digits. The two have different libraries of linear algebra, so round-off differs."""
    if isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs, strict=True))
    if isinstance(theirs, np.ndarray):
        return ours.shape == theirs.shape and np.allclose(ours, theirs, 1e-6, 1e-9, equal_nan=True)
    if isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=1e-9)
    return ours == theirs


def test_links_give_the_servers_readings(built, student):
    course = read_course([built.course / "mean"], built.course / "data")
    links = [["workbench", "table=flats&reading=category:floor"], ["paths", "data=diabetes"]]
    links.append(["loss-bowl", "rate=fast"])
    links += [["optimizers", "formula=x^2-cos(y)"], ["slope", "formula=w^4-3w"]]
    for slug, lesson in course.catalog.items():
        links += [[slug, ""], *([slug, model.query] for model in [*models(lesson, 6)][-6:])]
        links += [[slug, "table=flats"]] * lesson.takes_tables

    student.open("/guide/")
    visit, differences = Visit(course.catalog, course.tables), []
    for (slug, query), packed in zip(links, student.page.evaluate(ASK, links), strict=True):
        visit.answer(Open(slug))
        ours, theirs = readings(packed), readings(visit.answer_packed(Load(query)))
        differences += [
            f"{slug} {name}: {ours.get(name)!s:.100} ≠ {theirs.get(name)!s:.100} at {query}"
            for name in ours | theirs
            if not (name in ours and name in theirs and agree(ours[name], theirs[name]))
        ]
    assert not differences, "\n".join(differences)
