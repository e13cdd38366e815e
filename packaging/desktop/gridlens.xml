<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gridlens-capture">
    <comment>gridlens capture</comment>
    <sub-class-of type="application/zip"/>
    <icon name="gridlens"/>
    <glob pattern="*.gridlens"/>
  </mime-type>
  <mime-type type="text/x-gridlens-lesson">
    <comment>gridlens lesson</comment>
    <sub-class-of type="text/plain"/>
    <icon name="gridlens"/>
    <glob pattern="*.lesson"/>
  </mime-type>
  <mime-type type="text/x-gridlens-exercise">
    <comment>gridlens exercise</comment>
    <sub-class-of type="text/plain"/>
    <icon name="gridlens"/>
    <glob pattern="*.exercise"/>
  </mime-type>
</mime-info>
