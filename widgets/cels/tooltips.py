"""What a cel's tooltip, and a screen reader, say of it."""

from collections import Counter

from core.base.wording import list_text
from core.commands.cel_links import linked_frames
from core.commands.pixels import has_ink
from widgets.common.user_data_field import shortened_note
from widgets.session.editor import Editor
from widgets.timeline.tooltips import describe_sharing


def describe_cel(editor: Editor, number: int, step: int, uses: Counter[int]) -> str:
    document, numbers = editor.document, editor.frame_index.numbers
    layer, frame = document.sheet.layers[number], document.frames[editor.steps[step].frame]
    cel, place = layer.cel(frame.id), f"{layer.name}, frame {numbers[frame.id]}"
    if layer.group:
        return f"{place}\nA group: stands for the cels of its layers"
    lines = [place if cel.overflow or has_ink(document, number, frame.rect) else f"{place}: empty"]
    if others := sorted(numbers[id] for id in linked_frames(document, number, frame.id) if id != frame.id):
        lines.append(f"Linked to frame{'s' * (len(others) > 1)} {list_text([str(each) for each in others])}")
    if uses[frame.id] > 1:
        lines.append(describe_sharing(uses[frame.id]))
    if cel.opacity < 255:
        lines.append(f"Opacity {round(cel.opacity / 2.55)}%")
    if cel.z_index:
        lines.append(f"Z-index {cel.z_index:+}")
    if cel.overflow:
        lines.append("Has art outside the frame")
    if note := cel.user_data.text:
        lines.append(shortened_note(note))
    return "\n".join(lines)
