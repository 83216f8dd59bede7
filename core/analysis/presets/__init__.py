"""Standard sheet layouts, such as RPG Maker's and LPC's: what each holds, and how to recognise it."""
