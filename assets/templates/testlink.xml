<?xml version="1.0" encoding="UTF-8"?>
<testplan>
  <name>{{ title|xml }}</name>
  <executables>
    {%- for test in tests %}
    <link>
      {%- if platform %}
      <platform><name>{{ platform|xml }}</name></platform>
      {%- endif %}
      <testcase>
        <name>{{ test.name|xml }}</name>
        <externalid>{{ test.id }}</externalid>
        <version>{{ test.version }}</version>
        <execution_order>{{ loop.index }}</execution_order>
      </testcase>
    </link>
    {%- endfor %}
  </executables>
</testplan>
