"""Controls, dialogs, drawing helpers, themes and settings that know no document."""
