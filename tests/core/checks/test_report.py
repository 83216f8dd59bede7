import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.progress import Cancelled, Progress
from core.checks.finding import FindingKind
from core.checks.report import Report
from core.commands.values import delete_frames, put_frames
from core.model.animation import DEFAULT_DURATION, Animation, Frame, Step
from core.model.document import Document
from core.model.sheet import Sheet
from tests.core.checks.planted_flaws import PLANTS, jolt, painted, planted
from tests.core.checks.sheets import STYLES, document_of, report_of, ruled, serious, walkers

RULES = ("alpha", "key", "mask")


def facts(report):
    return [(each.kind, each.frame, each.text, each.rect, each.minor, each.steps) for each in report.findings]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("style", STYLES)
def test_clean_sheets_are_quiet(style, rule):
    for seed, (cell, poses) in enumerate([(24, 4), (32, 6), (48, 8), (64, 5)], 10):
        assert serious(walkers(seed, style, rule, cell, poses)) == []


def test_the_sample_is_quiet():
    from app.sample import sample_document

    assert serious(sample_document()) == []


# A jolt of two pixels against a bob of one is another bob, so not every one can be found.
@pytest.mark.parametrize("plant", [plant for plant in PLANTS if plant is not jolt], ids=lambda plant: plant.__name__)
@pytest.mark.parametrize("style", STYLES)
def test_a_planted_flaw_is_found_and_its_fix_cures_it(plant, style):
    rule, kind = PLANTS[plant]
    for seed in range(3):
        flawed, frame = planted(plant, np.random.default_rng(seed), walkers(seed, style, rule))
        report = report_of(flawed)
        found = [each for each in report.findings if each.kind is kind and not each.minor]
        assert {each.frame for each in found} & {frame.id, None}
        assert kind not in dict(serious(report.fixed(flawed, found, None, Progress())))


@pytest.mark.parametrize("rule", RULES)
def test_following_edits_gives_what_a_fresh_check_does(rule):
    rng = np.random.default_rng(7)
    document = walkers(rule=rule, poses=8, rows=5)
    plants = [
        plant for plant, (needed, _) in PLANTS.items() if needed in (rule, "alpha") and plant.__name__ != "hurried"
    ]
    report = report_of(document)
    for turn in range(30):
        id = int(rng.choice(list(document.frames)))
        if turn % 5 == 4:
            frame = document.frames[id]
            document = (
                put_frames(document, [frame.but(rect=frame.rect.moved(9, 0))])
                if turn % 2
                else delete_frames(document, [id])
            )
        else:
            document = (planted(rng.choice(plants), rng, document) or [document])[0]
        report = Report(document, Progress(), report)
        assert facts(report) == facts(report_of(document))
    assert len({finding.kind for finding in report.findings}) > 3


def test_frames_are_judged_alike_wherever_they_lie_on_a_wide_sheet():
    small = painted(walkers(rule="alpha", poses=5, rows=1), Rect(34, 2, 1, 1), ..., 255)
    wide = document_of(np.tile(small.sheet.layers[0].plane.read(), (1, 16, 1)), 32)
    assert serious(wide) == [(FindingKind.STRAY, id) for id in range(1, 80, 5)]


@pytest.mark.parametrize("seed", range(30))
def test_any_frames_on_any_pixels_are_checked_and_fixed(seed):
    rng = np.random.default_rng(seed)
    pixels = rng.choice(np.array([0, 250, 255], np.uint8), (*rng.integers(1, 40, 2), 4), p=[0.3, 0.1, 0.6])
    rects = [Rect(*rng.integers(-12, 44, 2).tolist(), *rng.integers(1, 30, 2).tolist()) for _ in range(seed % 7)]
    frames = {3 * id: Frame.standing(3 * id, rect) for id, rect in enumerate(rects + rects[:1])}
    steps = tuple(Step(id, DEFAULT_DURATION) for id in frames)
    document = ruled(
        Document(Sheet.of(pixels), frames=frames, animations=(Animation("none"), Animation("all", steps))),
        RULES[seed % 3],
    )
    report = report_of(document)
    for finding in report.findings:
        for fix in finding.fixes:
            try:
                after = report.fixed(document, [finding], fix, Progress())
            except UserError:
                continue
            assert after != document
            assert all(step.frame in after.frames for each in after.animations for step in each.steps)


def test_an_old_finding_is_fixed_only_if_it_is_still_there():
    clean = walkers(rule="alpha")
    flawed = painted(clean, clean.frames[4].rect, ..., 0)
    report = report_of(flawed)
    assert report.fixed(clean, report.findings, None, Progress()) is clean
    edited = painted(flawed, Rect(16, 16, 1, 1), ..., 255)
    after = report.fixed(edited, report.findings, None, Progress())
    assert 4 not in after.frames and after.sheet is edited.sheet


def test_one_finding_or_a_whole_kind_is_ignored():
    flawed = painted(painted(walkers(rule="alpha"), Rect(2, 2, 1, 1), ..., 255), Rect(98, 2, 1, 1), ..., 255)
    assert serious(flawed.but(ignored=(report_of(flawed).findings[0].key(flawed),))) == [(FindingKind.STRAY, 3)]
    assert serious(flawed.but(ignored=("stray",))) == []


def test_a_check_can_be_cancelled():
    progress = Progress()
    progress.cancelled = True
    with pytest.raises(Cancelled):
        Report(walkers(), progress)
