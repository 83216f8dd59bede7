"""Commands on a document's variants. A variant's number is its place in the list."""

from collections.abc import Mapping

from core.base.errors import UserError
from core.base.names import tidied, unused_name
from core.commands.jobs import rename_in_jobs
from core.commands.values import set_document, set_stage
from core.imaging.pixels import Rgb
from core.model.document import Document
from core.model.variant import MAX_VARIANTS, PLAIN, Variant


def add_variant(document: Document, variant: Variant) -> Document:
    """It goes last. If its name is taken, a number is added."""
    if len(document.variants) >= MAX_VARIANTS:
        raise UserError(f"a sheet holds at most {MAX_VARIANTS} variants")
    name = unused_name(tidied(variant.name) or "Variant", {PLAIN, *(each.name for each in document.variants)})
    return document.but(variants=(*document.variants, variant.but(name=name)))


def rename_variant(document: Document, number: int, name: str) -> Document:
    """Saved exports and actors follow."""
    old, name = document.variants[number], tidied(name)
    if name == old.name:
        return document
    if not name:
        raise UserError("a variant needs a name")
    if name == PLAIN:
        raise UserError(f"'{PLAIN}' is the name of the art without a variant; choose another")
    if document.variant_named(name):
        raise UserError(f"there is already a variant named '{name}'")
    renamed = rename_in_jobs(_put(document, number, old.but(name=name)), "variants", {old.name: name})
    return _recast(renamed, old.name, name)


def delete_variant(document: Document, number: int) -> Document:
    """Its actors become plain. A saved export of it alone is dropped, or it would write other art over its files."""
    name = document.variants[number].name
    jobs = tuple(
        job.but(variants=tuple(each for each in job.variants if each != name))
        for job in document.jobs
        if set(job.variants) != {name}
    )
    variants = document.variants[:number] + document.variants[number + 1 :]
    return _recast(set_document(document, variants=variants, jobs=jobs), name, "")


def recolour_variant(document: Document, number: int, colours: Mapping[Rgb, Rgb]) -> Document:
    """Sets what these colours become. One that becomes itself is no longer listed."""
    variant = document.variants[number]
    pairs = sorted((old, new) for old, new in {**dict(variant.colours), **colours}.items() if old != new)
    return _put(document, number, variant.but(colours=tuple(pairs)))


def follow_colours(document: Document, moved: Mapping[Rgb, Rgb]) -> Document:
    """The art's colours have changed so. In each variant a new one becomes what the old one did."""

    def following(variant: Variant) -> Variant:
        kept = {old: new for old, new in variant.colours if old not in taken}
        pairs = kept | {moved[old]: new for old, new in variant.colours if old in moved}
        return variant.but(colours=tuple(sorted(pair for pair in pairs.items() if pair[0] != pair[1])))

    taken = {new for new in moved.values() if moved.get(new, new) != new}  # as when two colours are swapped
    return set_document(document, variants=tuple(map(following, document.variants)))


def show_in_variant(document: Document, number: int, layer: int, shown: bool | None) -> Document:
    """Shows or hides a layer in a variant. With None it is as it is on the sheet."""
    variant, id = document.variants[number], document.sheet.layers[layer].id

    def listed(ids: tuple[int, ...], wanted: bool) -> tuple[int, ...]:
        return tuple(sorted({*ids, id} if wanted else {*ids} - {id}))

    changed = variant.but(shown=listed(variant.shown, shown is True), hidden=listed(variant.hidden, shown is False))
    return _put(document, number, changed)


def _put(document: Document, number: int, variant: Variant) -> Document:
    return set_document(document, variants=(*document.variants[:number], variant, *document.variants[number + 1 :]))


def _recast(document: Document, old: str, new: str) -> Document:
    stage = document.stage
    actors = tuple(actor.but(variant=new) if actor.variant == old else actor for actor in stage.actors)
    crowd = stage.crowd.but(variant=new) if stage.crowd.variant == old else stage.crowd
    return set_stage(document, actors=actors, crowd=crowd)
