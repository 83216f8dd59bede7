"""Runs every check on a document, and fixes what they find."""

from collections.abc import Sequence
from types import ModuleType

from core.base.errors import UserError
from core.base.progress import Progress
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_cache import FrameCache
from core.checks.pixel_fixes import pixels_found
from core.checks.rules import frame_edges, fringe, holes, jitter, masks, stray_pixels, tick_timing
from core.checks.rules.needless_frames import check_duplicates, check_empty, check_unused
from core.imaging.region import Region
from core.model.change import change_between
from core.model.document import Document
from core.model.transparency import Key, Mask, OwnAlpha

# A pixel check is a module with `FINDERS` and `check`. Which of them run depends on the transparency rule.
_PIXEL_CHECKS: dict[type, tuple[ModuleType, ...]] = {OwnAlpha: (), Key: (holes, fringe), Mask: (masks,)}
_OTHER_CHECKS = (check_empty, check_duplicates, check_unused, jitter.check, tick_timing.check)
_OVER_STRAY = FindingKind.FRINGE, FindingKind.MASK_MISMATCH  # a speck that is one of these is reported only as that
_ORDER = {kind: place for place, kind in enumerate(FindingKind)}


class Report:
    """A document's findings. Given an `earlier` report, of any document, only what differs is measured again."""

    def __init__(self, document: Document, progress: Progress, earlier: "Report | None" = None) -> None:
        modules = (frame_edges, stray_pixels, *_PIXEL_CHECKS[type(document.transparency)])
        finders = [finder for module in modules for finder in module.FINDERS]
        self.document = document
        # Which finders run, and what they know besides the pixels round a frame.
        background = masks in modules and (masks.background_of(document), document.stage.blit.convention)
        self._inputs: object = modules, background
        known = earlier._cache if earlier and earlier._inputs == self._inputs else None
        self._cache: FrameCache = FrameCache(document, finders, known, progress)
        checks = [*(module.check for module in modules), *_OTHER_CHECKS]
        found: list[Finding] = [finding for check in checks for finding in check(self._cache)]
        named = {each.rect for each in found if each.kind in _OVER_STRAY and not each.minor}
        self.findings = [each for each in found if each.kind is not FindingKind.STRAY or each.rect not in named]
        self.findings.sort(key=lambda each: (_ORDER[each.kind], each.minor, self._number(each), each.animation or 0))
        if ignored := set(document.ignored):
            for finding in self.findings:
                finding.ignored = finding.kind in ignored or finding.key(document) in ignored

    def subject(self, finding: Finding) -> str:
        if finding.frame is not None:
            return f"frame {self._number(finding)}"
        return "the sheet" if finding.animation is None else f"“{self.document.animations[finding.animation].name}”"

    def steps_of(self, finding: Finding) -> tuple[int, tuple[int, ...]] | None:
        """The animation and the steps in which it is seen."""
        if finding.animation is not None:
            return finding.animation, finding.steps
        table = self._cache.step_table
        if finding.frame is None or (row := table.first_row[self._number(finding)]) < 0:
            return None
        return int(table.animation[row]), (int(table.step[row]),)

    def pixels_of(self, finding: Finding, progress: Progress) -> Region | None:
        return next((batch.region(runs) for batch, runs in pixels_found(self.document, [finding], progress)), None)

    def fixed(self, document: Document, findings: Sequence[Finding], fix: Fix | None, progress: Progress) -> Document:
        """The document with the findings fixed, by default each by its first fix. Those no longer there are skipped."""
        if document is not self.document:
            wanted = {(finding.key(self.document), finding.fixes) for finding in findings}
            findings = [f for f in Report(document, progress, self).findings if (f.key(document), f.fixes) in wanted]
        jobs: dict[Fix, list[Finding]] = {}
        for finding in findings:
            if finding.fixes and (fix is None or fix in finding.fixes):
                jobs.setdefault(fix or finding.fixes[0], []).append(finding)
        result = document
        for each, chosen in jobs.items():
            result = each.apply(result, chosen, progress)
        if jobs and not change_between(document, result).kinds:
            raise UserError("That fix changes nothing here. Paint it out, or ignore the finding")
        return result

    def _number(self, finding: Finding) -> int:
        return -1 if finding.frame is None else self._cache.index.numbers[finding.frame]
