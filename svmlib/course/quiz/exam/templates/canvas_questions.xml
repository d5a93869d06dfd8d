<?xml version="1.0" encoding="UTF-8"?>
{% macro field(label, entry) -%}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
{% macro material(text) -%}
<material><mattext texttype="text/html">{{ text }}</mattext></material>
{%- endmacro %}
{% macro question(item, variant, index) %}
{# The title is the same for all variants, and does not hint at the method. #}
<item ident="{{ name }}_q{{ item.number }}_{{ index }}" title="Question {{ item.number }}">
  <itemmetadata><qtimetadata>
    {{ field("question_type", "multiple_choice_question" if variant is choice else "numerical_question") }}
    {{ field("points_possible", item.marks) }}
  </qtimetadata></itemmetadata>
  <presentation>
    {{ material(problem(variant, "q%d-%d.png" % (item.number, index))) }}
    {% if variant is choice %}
    <response_lid ident="response1" rcardinality="Single"><render_choice>
      {% for option in variant.options %}
      <response_label ident="{{ 1000 + loop.index }}">{{ material(html(option.text)) }}</response_label>
      {% endfor %}
    </render_choice></response_lid>
    {% else %}
    <response_str ident="response1" rcardinality="Single">
      <render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>
    </response_str>
    {% endif %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    <respcondition continue="Yes">
      <conditionvar><other/></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
    </respcondition>
    {% if variant is choice %}
    {% for option in variant.options %}
    {% if not option.right %}
    <respcondition continue="Yes">
      <conditionvar><varequal respident="response1">{{ 1000 + loop.index }}</varequal></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="{{ 1000 + loop.index }}_fb"/>
    </respcondition>
    {% endif %}
    {% endfor %}
    {% endif %}
    {# Canvas gives full marks for any number that has a condition, so wrong ones have none. #}
    <respcondition continue="No">
      <conditionvar>
        {% if variant is choice %}
        <varequal respident="response1">{{ 1001 + LETTERS.index(variant.letter) }}</varequal>
        {% else %}
        <vargte respident="response1">{{ decimal(variant.answer - variant.tolerance) }}</vargte>
        <varlte respident="response1">{{ decimal(variant.answer + variant.tolerance) }}</varlte>
        {% endif %}
      </conditionvar>
      <setvar action="Set" varname="SCORE">100</setvar>
    </respcondition>
  </resprocessing>
  <itemfeedback ident="general_fb"><flow_mat>{{ material(html(variant.solution)) }}</flow_mat></itemfeedback>
  {% for option in (variant.options if variant is choice else []) %}
  {% if not option.right %}
  <itemfeedback ident="{{ 1000 + loop.index }}_fb"><flow_mat>{{ material(html(option.why)) }}</flow_mat></itemfeedback>
  {% endif %}
  {% endfor %}
</item>
{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ name }}" title="{{ quiz.title }}">
<qtimetadata>{{ field("qmd_timelimit", quiz.minutes) }}{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for item in quiz.items %}
{% if item.question.generated %}
<section ident="{{ name }}_q{{ item.number }}" title="{{ item.question.name }}">
<selection_ordering><selection>
  <selection_number>1</selection_number>
  <selection_extension><points_per_item>{{ item.marks }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for variant in item.online %}{{ question(item, variant, loop.index) }}{% endfor %}
</section>
{% else %}
{{ question(item, item.online[0], 1) }}
{% endif %}
{% endfor %}
</section>
</assessment>
</questestinterop>
