<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for item in quiz.items %}
<question type="category">
  {# In a category's name a slash is doubled. #}
  <category><text>$course$/top/ {{ quiz.title.replace("/", "//") }} ({{ quiz.code }})/Q{{ "%02d" % item.number }} {{ item.question.name }}</text></category>
</question>
{% for variant in item.online %}
{% set image = "q%d-%d.png" % (item.number, loop.index) %}
<question type="{{ "multichoice" if variant is choice else "numerical" }}">
  <name><text>Q{{ "%02d" % item.number }}, variant {{ "%02d" % loop.index }}</text></name>
  <questiontext format="html">
    <text>{{ problem(variant, image) }}</text>
    {% if variant.figure %}
    <file name="{{ image }}" path="/" encoding="base64">{{ images[image] }}</file>
    {% endif %}
  </questiontext>
  <generalfeedback format="html"><text>{{ html(variant.solution) }}</text></generalfeedback>
  <defaultgrade>{{ item.marks }}</defaultgrade>
  {% if variant is choice %}
  <single>true</single>
  <shuffleanswers>{{ "false" if variant.sort else "true" }}</shuffleanswers>
  <answernumbering>ABCD</answernumbering>
  {% for option in variant.options %}
  <answer fraction="{{ 100 if option.right else 0 }}" format="html">
    <text>{{ html(option.text) }}</text>
    <feedback format="html"><text>{{ html(option.why) }}</text></feedback>
  </answer>
  {% endfor %}
  {% else %}
  <answer fraction="100">
    <text>{{ decimal(variant.answer) }}</text>
    <tolerance>{{ decimal(variant.tolerance) }}</tolerance>
  </answer>
  {% for option in variant.wrong %}
  <answer fraction="0">
    <text>{{ decimal(option.value) }}</text>
    <tolerance>{{ decimal(variant.tolerance) }}</tolerance>
    <feedback format="html"><text>{{ html(option.why) }}</text></feedback>
  </answer>
  {% endfor %}
  {% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
