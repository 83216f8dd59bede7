"""The Cut section of the Sheet panel, and the Slice tool."""
