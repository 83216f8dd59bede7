"""The clean-up dialogs, each with a picture of a frame before and after."""
