"""The tool that picks the key colour off the sheet."""

from core.tools.pointer import Pointer
from widgets.session.editor import Editor
from widgets.viewer.tool import ViewerTool


class KeyEyedropper(ViewerTool):
    id, name, icon, keys, order = "key", "Pick the Key", "eyedropper-remove", "K", 2
    hint = "Click the background to make its colour clear. Shift+click adds another colour."

    def __init__(self, editor: Editor) -> None:
        self._editor = editor

    def press(self, pointer: Pointer) -> None:
        from core.commands.keying import key_at, rekey

        key, name = key_at(self._editor.document, pointer.pixel, pointer.shift), self._editor.tab.name
        self._editor.apply_slowly("Pick the key", lambda document: rekey(document, key, name))
