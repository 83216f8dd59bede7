<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-spriteloom">
    <comment>Spriteloom project</comment>
    <icon name="spriteloom"/>
    <glob pattern="*.loom"/>
  </mime-type>
  <mime-type type="image/x-aseprite">
    <comment>Aseprite sprite</comment>
    <glob pattern="*.aseprite"/>
    <glob pattern="*.ase"/>
  </mime-type>
</mime-info>
