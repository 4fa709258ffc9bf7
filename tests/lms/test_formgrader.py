"""Marking in formgrader: a real Jupyter server, and Chromium with no other address to reach."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from nbconvert import HTMLExporter
from nbgrader.server_extensions.formgrader import handlers
from playwright.sync_api import expect
from traitlets.config import Config

from rnn_grader.marking.formgrader import configure
from tests.lms.conftest import QUESTIONS
from tests.lms.formats import INES

_PATIENCE = 120


@pytest.fixture
def formgrader(graded, tmp_path):
    """Start Jupyter in the course's folder, and yield its address and token."""
    folders = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    token = secrets.token_hex()
    command = [sys.executable, "-m", "jupyter_server", "--ip=127.0.0.1", "--port=0", "--allow-root"]
    environment = os.environ | folders | {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=graded.root, env=environment) as server:
        try:
            deadline = time.monotonic() + _PATIENCE
            while not list(tmp_path.glob("RUNTIME/jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            (info,) = tmp_path.glob("RUNTIME/jpserver-*.json")
            yield json.loads(info.read_bytes())["url"], token
        finally:
            server.kill()


def test_marking_a_written_answer(graded, browser, formgrader):
    address, token = formgrader
    name = "<img src=x onerror='window.ran = 1'>"
    graded.collect({"x.txt": b""}, f"id,first,last\n{INES.number},Inès,{name}\n", status=1)
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(_PATIENCE * 1000)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.route(
        lambda url: not url.startswith(address),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page.goto(f"{address}login?next=/formgrader/gradebook/ch05/ch05")
    page.fill("#password_input", token)
    page.click("#login_submit")
    page.goto(address + page.locator("a.name-shown", has_text="Inès").get_attribute("href")[1:])

    first, second = page.locator("section").all()[:2]
    score = page.locator(f"#{QUESTIONS[0]}")
    expect(score).to_be_focused()
    for part in (".answer math", ".guide math", ".guide", ".score"):
        expect(first.locator(part).first).to_be_in_viewport()
    base, power = (
        each.bounding_box() for each in first.locator(".guide msup >> nth=0 >> > *").all()
    )
    assert power["y"] + power["height"] < base["y"] + base["height"]
    assert "<script>window.ran = 1</script>" in second.locator(".answer").inner_text()
    assert name in page.locator("a.name-shown").text_content()
    assert page.locator("img, main script, main [href^=javascript]").count() == 0

    def saved(kind):
        return page.expect_response(lambda r: r.request.method == "PUT" and f"/{kind}/" in r.url)

    page.wait_for_function("formgrader.grades.loaded && formgrader.comments.loaded")
    with saved("grade"):
        score.fill("2.5")
        page.keyboard.press("Tab")
    with saved("comment"):
        page.keyboard.type("Say why.")
        page.keyboard.press("Tab")
    with saved("grade"):
        second.get_by_text("No credit").click()
    assert page.evaluate("window.ran") is None and faults == []
    page.close()

    row = graded.grades()[INES.number]
    assert (row["status"], float(row["max_score"]) - float(row["score"])) == ("graded", 3.5)
    graded.run("feedback")
    assert b"Say why." in (graded.root / f"feedback/{INES.number}/ch05/ch05.html").read_bytes()


@pytest.mark.parametrize("assignment", ["ch05", "essay"])
def test_an_instructors_own_graded_cells_can_be_marked(graded, assignment):
    roles = {"grade_id": "own", "grade": True, "solution": True, "points": 2}
    own = nbformat.v4.new_markdown_cell("My answer.", metadata={"nbgrader": roles})
    for folder in ("source", f"autograded/{INES.number}"):
        notebook = nbformat.read(graded.root / folder / "ch05/ch05.ipynb", as_version=4)
        notebook.cells = [*notebook.cells, own] if assignment == "ch05" else [own]
        path = graded.root / folder / assignment / f"{assignment}.ipynb"
        path.parent.mkdir(exist_ok=True)
        nbformat.write(notebook, path)
    config = Config()
    configure(config)
    config.HTMLExporter.template_name = "formgrade"
    config.HTMLExporter.extra_template_basedirs = [handlers.template_path]
    resources = {"assignment_id": assignment, "student": INES.number, "index": 0, "total": 1}
    page, _ = HTMLExporter(config=config).from_filename(str(path), resources=resources)
    assert "My answer." in page and 'id="own"' in page
