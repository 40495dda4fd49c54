<?xml version="1.0" encoding="UTF-8"?>
{%- set failures = tests|selectattr("verdict", "eq", "Fail")|list|length %}
{%- set passes = tests|selectattr("verdict", "eq", "Pass")|list|length %}
<testsuites name="{{ name|xml }}">
  <testsuite name="{{ name|xml }}" tests="{{ tests|length }}" failures="{{ failures }}" errors="0" skipped="{{ tests|length - failures - passes }}" time="{{ tests|map(attribute="seconds")|sum|round(3) }}">
    <properties>
      {%- for name, value in facts %}
      <property name="{{ name|lower }}" value="{{ value|xml }}"/>
      {%- endfor %}
    </properties>
    {%- for test in tests %}
    <testcase name="{{ test.name|xml }}" classname="{{ (test.suite or name)|xml }}" time="{{ test.seconds }}">
      {%- if test.properties %}
      <properties>
        {%- for name, value in test.properties %}
        <property name="{{ name }}" value="{{ value|xml|replace("\n", "; ") }}"/>
        {%- endfor %}
      </properties>
      {%- endif %}
      {%- if test.verdict == "Fail" %}
      <failure message="{{ (test.defects|join(", ") or "Fail")|xml }}">{{ test.comment|xml }}</failure>
      {%- elif test.verdict != "Pass" %}
      <skipped message="{{ test.verdict }}">{{ test.comment|xml }}</skipped>
      {%- elif test.comment %}
      <system-out>{{ test.comment|xml }}</system-out>
      {%- endif %}
    </testcase>
    {%- endfor %}
  </testsuite>
</testsuites>
