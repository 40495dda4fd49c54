<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-runorder">
    <comment>Runorder project</comment>
    <icon name="runorder"/>
    <glob pattern="*.runorder"/>
    <magic><match type="string" offset="0" value="runorder project, format "/></magic>
  </mime-type>
</mime-info>
