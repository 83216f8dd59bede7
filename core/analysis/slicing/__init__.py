"""Finds the frames on a sheet, as a grid or as islands. Start at `detect`; docs/cut-detector.md lists the steps."""
