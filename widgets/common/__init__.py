"""Controls, dialogs and looks that every panel shares."""
