<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{{ plan|xml }}" tests="{{ steps|length }}" failures="{{ failures }}" errors="0" skipped="{{ skipped }}" time="{{ seconds }}">
    <properties>
      {%- for name, value in facts %}
      <property name="{{ name|lower }}" value="{{ value|xml }}"/>
      {%- endfor %}
    </properties>
    {%- for step in steps %}
    <testcase name="{{ step.id|xml }}{% if step.title %} {{ step.title|xml }}{% endif %}" classname="{{ (step.suite or plan)|xml }}" time="{{ step.seconds }}">
      {%- if step.verdict == "Fail" %}
      <failure message="{{ (step.defects or "Fail")|xml }}">{{ step.note|xml }}</failure>
      {%- elif step.verdict != "Pass" %}
      <skipped message="{{ step.verdict }}">{{ step.note|xml }}</skipped>
      {%- elif step.note %}
      <system-out>{{ step.note|xml }}</system-out>
      {%- endif %}
    </testcase>
    {%- endfor %}
  </testsuite>
</testsuites>
