"""The default shortcuts that macOS keeps for itself, and what is used there instead."""

import sys

# On macOS, Qt's Ctrl is the Command key, and its Meta is the Control key.
ON_MAC = {
    "Ctrl+H": "Meta+H",  # hides the program
    "Ctrl+M": "Meta+M",  # minimises the window
    "Ctrl+Tab": "Meta+Tab",  # these two switch programs
    "Ctrl+Shift+Tab": "Meta+Shift+Tab",
    "Ctrl+F5": "Ctrl+Alt+R",  # turns VoiceOver on
    "F11": "Ctrl+Meta+F",  # shows the desktop
}


def for_this_system(keys: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(ON_MAC.get(key, key) for key in keys) if sys.platform == "darwin" else keys
