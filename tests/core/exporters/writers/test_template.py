"""Templates: what they are given, how people save them, their mistakes, and the limits that they run within."""

import csv
import json
import tracemalloc
from xml.etree import ElementTree

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point
from core.exporters.writers.template import budget
from core.model.animation import AttachmentPoint
from tests.core.exporters.samples import decoded, exported, in_order, named_document, on_stage, seen

DOCUMENT = named_document(3)
EVERYTHING = "{{ dict(name=name, scale=scale, pages=pages, frames=frames, animations=animations) | json }}"


@pytest.fixture
def run(tmp_path):
    def files(source, document=DOCUMENT, **settings):
        (tmp_path / "t.j2").write_bytes(source if isinstance(source, bytes) else source.encode())
        output = exported(document, "out.txt", "jinja", template=tmp_path / "t.j2", **settings)
        return {path.name: content for path, content in output.files.items()}

    return files


@pytest.mark.parametrize("settings", [{}, {"trim": True, "rotate": True}, {"trim": True, "max_size": 24}])
def test_the_record_is_enough_to_play_every_animation(run, settings):
    files = run(EVERYTHING, **settings)
    record = json.loads(files["out.txt"])
    assert any(frame["rotated"] for frame in record["frames"]) == ("rotate" in settings)
    for animation, listed in zip(DOCUMENT.animations, record["animations"], strict=True):
        assert (listed["name"], listed["repeat"]) == (animation.name, animation.repeat)
        for steps, key in ((animation.steps, "steps"), (in_order(animation.steps, animation.direction), "cycle")):
            for step, entry in zip(steps, listed[key], strict=True):
                frame = record["frames"][entry["frame"]]
                x, y, w, h = (frame[side] for side in "xywh")
                page = decoded(files[record["pages"][frame["page"]]["file"]])
                art = np.rot90(page[y : y + w, x : x + h]) if frame["rotated"] else page[y : y + h, x : x + w]
                assert np.array_equal(on_stage(art, **frame["offset"]), seen(DOCUMENT, step))
                assert abs(entry["ms"] - step.duration * 1000) <= 1 and entry["event"] == step.event
                assert frame["offset"]["x"] == frame["trim"]["x"] - frame["pivot"]["x"]


def test_boxes_points_and_polygons_are_scaled_and_measured_from_the_untrimmed_frame(run):
    frame = DOCUMENT.frames[8].but(points=(AttachmentPoint("hand", Point(3, 4), 90),))
    document = DOCUMENT.but(frames={8: frame}, animations=())
    (listed,) = json.loads(run(EVERYTHING, document, scale=2, trim=True, polygons=True)["out.txt"])["frames"]
    assert listed["boxes"] == [{"name": "hit", "x": 2, "y": 4, "w": 6, "h": 10}]
    assert listed["points"] == [{"name": "hand", "x": 6, "y": 8, "angle": 90, "mirrored": False}]
    assert min(x for polygon in listed["polygons"] for x, _ in polygon["points"]) == listed["trim"]["x"]


def test_quoting_keeps_a_name_as_text(run):
    name = """1 a"b'c\\d<&>,{{ 7 }}é"""
    document = DOCUMENT.but(animations=(DOCUMENT.animations[0].but(name=name),))

    def quoted(filter):
        return run("{{ animations[0].name | " + filter + " }}", document)["out.txt"].decode()

    assert json.loads(quoted("json")) == json.loads(quoted("quoted")) == name
    assert ElementTree.fromstring(f"<a b='{quoted('xml')}'/>").get("b") == name
    assert list(csv.reader([quoted("csv")])) == [[name]]
    assert quoted("identifier").isidentifier() and quoted("identifier").isascii()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_it_may_be_saved_by_any_editor(run, encoding, end):
    source = "{% for a in animations[:2] -%}\né {{ a.name }}\n{% endfor %}end\n".replace("\n", end)
    assert run(source.encode(encoding))["out.txt"].decode() == f"é knight/walk{end}é knight/jump{end}end{end}"
    with pytest.raises(UserError, match=r"t\.j2: line 4: there is no 'wide' here; there are: index"):
        run((source + "{{ frames[0].wide }}").encode(encoding))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("{% for k, v in frames[0].source.items() %}{{ k.upper() }}{% endfor %}", "WH"),
        ("{{ animations | map(attribute='name') | select('in', ['bat/idle']) | join(', ') }}", "bat/idle"),
        (
            "{% set n = namespace(a=0) %}{% for i in range(4) if i % 2 %}{% set n.a = n.a + i %}{% endfor %}{{ n.a }}",
            "4",
        ),
        ("{% for x in 'ab' %}{{ loop.cycle(1, 2) }}{{ ',' if not loop.last }}{% endfor %}", "1,2"),
        ("{% macro m(a, b=2) %}{{ '%03d' % (a * b) }}{% endmacro %}{{ m(4) }} {{ '%s-%s' | format(1, 2) }}", "008 1-2"),
        ("{% filter upper %}a{% endfilter %}{% set b | indent(2, true) %}b{% endset %}{{ b }}", "A  b"),
        ("{% for group in frames | groupby('page') %}{{ group.grouper }}{% endfor %}{{ x | default(5000) }}", "05000"),
        (
            "{{ animations[0].name.split('/')[-1] }} {{ frames | sum(attribute='page') }} {{ 2 ** 3 / 16 }}",
            "walk 0 0.5",
        ),
    ],
)
def test_everyday_jinja_works(run, source, text):
    assert run(source)["out.txt"].decode() == text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{% for x in frames %}{% endif %}", "unknown tag 'endif'"),
        ("{{ frames | nothing }}", "No filter named 'nothing'"),
        ("{{ frame.x }}", "'frame' is undefined"),
        ("{{ [frame] | json }}", "'frame' is undefined"),
        ("{{ frames[900].x }}", "no element 900"),
        ("{{ 1 / frames[0].page }}", "division by zero"),
        ("{{ name + 1 }}", "concatenate"),
        ("{% include 'other.j2' %}", "stands alone"),
        ("{{ name.__class__ }}", "no '__class__'"),
        ("{{ name['format'](1) }}", "no 'format'"),
        ("{{ range.__globals__ }}", "no '__globals__'"),
        ("{{ frames.clear() }}", "no 'clear'"),
        ("{{ frames | map(attribute='__class__') | join }}", "no '__class__'"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "calls itself"),
    ],
)
def test_a_mistake_is_reported_with_its_line(run, line, cause):
    with pytest.raises(UserError, match=rf"t\.j2: line 3: .*{cause}"):
        run(f"a\n{{{{ name }}}}\n{line}\nb")


def doubling(expression, start="'ab'"):
    loop = f"{{% for i in range(99) %}}{{% set n.a = {expression} %}}{{% endfor %}}"
    return f"{{% set n = namespace(a={start}) %}}{loop}{{{{ n.a }}}}"


@pytest.mark.parametrize(
    "source",
    [
        "{{ 'a' * 10**10 }}",
        "{{ [frames] * 10**8 }}",
        "{{ 9 ** (9 ** 9) }}",
        "{{ 'a' | center(10**10) }}",
        "{{ 1.5 | round(10**9, 'ceil') }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '%*d' | format(10**10, 1) }}",
        "{{ range(99999) | join('a' * 99999) }}",
        "{{ ('a' * 99999) | replace('a', 'b' * 99999) }}",
        "{{ ['a' * 99999] | map('replace', 'a', 'b' * 99999) | first }}",
        "{{ ('a\\n' * 99999) | indent('b' * 99999) }}",
        "{{ [1] | batch(10**10, 0) | first }}",
        "{{ ('é' * 30000000) | list }}",
        "{% set a = 'a' * 10**6 %}{% set b %}{% for i in range(99999) %}{{ a }}{% endfor %}{% endset %}",
        "{% for i in range(99999) %}" + "a" * 9999 + "{% endfor %}",
        doubling("n.a ~ n.a"),
        doubling("n.a + n.a"),
        doubling("[n.a, n.a]"),
        doubling("dict(a=n.a, b=n.a)"),
        doubling("n.a | json"),
        doubling("n.a * n.a", 3),
    ],
    ids=lambda source: source[:70],
)
def test_a_runaway_template_is_stopped_before_it_fills_memory(run, source, monkeypatch):
    monkeypatch.setattr(budget, "MOST_SECONDS", 1)
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=r"t\.j2: "):
            run(source)
        assert tracemalloc.get_traced_memory()[1] < 200 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("condition", ["", "if false"])
def test_an_endless_template_runs_out_of_time(run, condition, monkeypatch):
    monkeypatch.setattr(budget, "MOST_SECONDS", 0.05)
    with pytest.raises(UserError, match=r"line 2: .* seconds"):
        run(f"\n{{% for a in range(99999) %}}{{% for b in range(99999) {condition} %}}{{% endfor %}}{{% endfor %}}")


def test_only_a_template_is_read_and_it_is_never_replaced(tmp_path):
    (tmp_path / "diary.txt").write_text("private")
    (tmp_path / "t.j2").write_text("text")
    for template, output, cause in (
        ("diary.txt", "out.txt", "must end in"),
        ("missing.j2", "out.txt", r"missing\.j2"),
        ("t.j2", "t.j2", "is an input"),
        ("t.j2", "out.png", "is a name for png"),
    ):
        with pytest.raises(UserError, match=cause):
            exported(DOCUMENT, tmp_path / output, "jinja", template=tmp_path / template)
