"""Names the sprites and the clips, and puts Unity's files together."""

from pathlib import Path

from core.base.names import file_name, unique_names
from core.base.wording import list_text
from core.exporters.frames.frame_list import FrameList
from core.exporters.frames.frame_polygons import frame_polygons
from core.exporters.frames.timelines import poses_of, timelines_of
from core.exporters.job.file_names import animation_labels, page_paths, source_paths
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas
from core.exporters.writers.unity.clip import CLIP_ID, clip_text
from core.exporters.writers.unity.meta import meta_of
from core.exporters.writers.unity.prefab import CONTROLLER_ID, animated_properties, controller_text, prefab_text
from core.exporters.writers.unity.texture import Texture, UnitySprite
from core.exporters.writers.unity.yaml_text import Verbatim
from core.model.document import Document
from core.model.export_job import ExportJob


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    frame_list, stem, labels = atlas.frame_list, job.output.stem, animation_labels(document)
    source_name = next((path.stem for path in source_paths(document)), "")
    names = _sprite_names(document, frame_list, stem)
    sprites = list(map(UnitySprite, names, atlas.regions, frame_polygons(document, frame_list.entries, job)))
    pages = zip(page_paths(job, len(atlas.pages)), atlas.pages, strict=True)
    textures = [Texture(path, page.size, source_name) for path, page in pages]
    texts = {
        texture.meta.path: texture.text([sprites[entry] for entry in entries])
        for texture, entries in zip(textures, atlas.entries_by_page(), strict=True)
    }

    def add_asset(path: Path, text: str, main_id: int) -> Verbatim:
        meta = meta_of(path, source_name, "NativeFormatImporter", {"mainObjectFileID": main_id})
        texts.update({path: text, meta.path: meta.text})
        return meta.reference(main_id)

    if frame_list.tags:
        owners = (textures[region.page] for region in atlas.regions)
        shown = [each.meta.reference(each.sprite_id(name), True) for each, name in zip(owners, names, strict=True)]
        poses = poses_of(document, job, frame_list.entries)
        properties, clips = list(animated_properties(poses, textures[0].pixels_a_unit)), {}
        for (animation, _), timeline in zip(frame_list.tags, timelines_of(frame_list), strict=False):
            label = labels[animation.name]
            text = clip_text(f"{stem}_{label}", timeline, frame_list, shown, properties)
            clips[label] = add_asset(job.output.with_name(f"{stem}_{label}.anim"), text, CLIP_ID)
        controller = add_asset(job.output.with_suffix(".controller"), controller_text(stem, clips), CONTROLLER_ID)
        prefab = job.output.with_suffix(".prefab")
        meta = meta_of(prefab, source_name, "PrefabImporter", {})
        texts |= {prefab: prefab_text(stem, shown[0], controller, properties), meta.path: meta.text}
    gone = sorted({name for texture in textures for name in texture.sliced_in_unity()}.difference(names))
    notes = [f"The new sprites replace those that were sliced in Unity: {list_text(gone)}."] if gone else []
    return Output.of_text(texts, *notes)


def _sprite_names(document: Document, frame_list: FrameList, stem: str) -> list[str]:
    """A sprite's ids come from its name, so that depends on nothing in the layout or in other animations."""
    labels = animation_labels(document)
    names = [f"{stem}_{labels[each.name]}_{n}" for each, span in frame_list.tags for n in range(len(span))]
    for step in frame_list.entries[len(names) :]:
        own = document.frames[step.frame].name
        names.append(file_name(own) if own else f"{stem}_{step.frame}")
    return unique_names(names, "-", ignore_case=True)
