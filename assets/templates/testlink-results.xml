<?xml version="1.0" encoding="UTF-8"?>
<results>
  {%- for problem in problems %}
  <!-- {{ problem|xml|replace("-", "‑") }} -->
  {%- endfor %}
  {%- for test in tests %}
  <testcase external_id="{{ test.key|xml }}">
    <result>{{ {"Pass": "p", "Fail": "f", "Blocked": "b"}[test.verdict] }}</result>
    <notes>{{ test.comment|xml }}</notes>
    {%- if test.seconds %}
    <execution_duration>{{ (test.seconds / 60)|round(2) }}</execution_duration>
    {%- endif %}
    {%- for defect in test.defects %}
    <bug_id>{{ defect|xml }}</bug_id>
    {%- endfor %}
  </testcase>
  {%- endfor %}
</results>
