{# The parts of a Word document that python-docx cannot make, or makes slowly. #}
{% set w = "http://schemas.openxmlformats.org/wordprocessingml/2006/main" %}
{% set drawingml = "http://schemas.openxmlformats.org/drawingml/2006" %}

{% macro cell(value, numeric, bold, keep, span=1) -%}
<w:tc>
  {%- if bold %}<w:tcPr><w:gridSpan w:val="{{ span }}"/><w:shd w:val="clear" w:color="auto" w:fill="EEF2F6"/></w:tcPr>{% endif -%}
  <w:p><w:pPr>{% if keep %}<w:keepNext/>{% endif %}<w:spacing w:before="20" w:after="20" w:line="240" w:lineRule="auto"/>
  {%- if numeric or span > 1 %}<w:jc w:val="{{ "right" if numeric else "center" }}"/>{% endif -%}
  <w:rPr><w:sz w:val="16"/></w:rPr></w:pPr>
  {#- -#}
  <w:r><w:rPr>{% if bold %}<w:b/>{% endif %}<w:sz w:val="16"/></w:rPr><w:t>{{ value | text }}</w:t></w:r></w:p></w:tc>
{%- endmacro %}

{% macro table(block, width) %}
{% set numeric, whole, short = block.numeric, block.columns.values() | sum, block.rows | length < 15 %}
<w:tbl xmlns:w="{{ w }}">
  <w:tblPr>
    <w:tblW w:w="{{ width }}" w:type="dxa"/>
    <w:tblBorders>
      <w:bottom w:val="single" w:sz="4" w:color="BBBBBB"/>
      <w:insideH w:val="single" w:sz="4" w:color="DDDDDD"/>
    </w:tblBorders>
    <w:tblLayout w:type="fixed"/>
    <w:tblCellMar><w:left w:w="50" w:type="dxa"/><w:right w:w="50" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
  <w:tblGrid>{% for share in block.columns.values() %}<w:gridCol w:w="{{ width * share // whole }}"/>{% endfor %}</w:tblGrid>
  {% if block.upper_headings %}
  <w:tr>
    <w:trPr><w:tblHeader/></w:trPr>
    {% for heading, span in block.upper_headings %}{{ cell(heading, false, true, true, span) }}{% endfor %}
  </w:tr>
  {% endif %}
  <w:tr>
    <w:trPr><w:tblHeader/></w:trPr>
    {% for heading in block.headings %}{{ cell(heading, numeric[loop.index0], true, true) }}{% endfor %}
  </w:tr>
  {% for row in block.rows %}
  {% set total = loop.index0 in block.strong %}
  {% set keep = (total or short) and not loop.last %}
  <w:tr>
    <w:trPr><w:cantSplit/></w:trPr>
    {% for value in row %}{{ cell(value, numeric[loop.index0], total, keep) }}{% endfor %}
  </w:tr>
  {% endfor %}
</w:tbl>
{% endmacro %}

{% macro page_number() %}
<w:fldSimple xmlns:w="{{ w }}" w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>
{% endmacro %}

{% macro drawing(block, link, id, width, height) %}
<w:r xmlns:w="{{ w }}" xmlns:a="{{ drawingml }}/main" xmlns:wp="{{ drawingml }}/wordprocessingDrawing">
  <w:drawing><wp:inline>
    <wp:extent cx="{{ width | int }}" cy="{{ height | int }}"/>
    <wp:docPr id="{{ id }}" name="Chart {{ id }}" descr="{{ block.title }}"/>
    <a:graphic><a:graphicData uri="{{ drawingml }}/chart">
      <c:chart xmlns:c="{{ drawingml }}/chart" r:id="{{ link }}"
        xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"/>
    </a:graphicData></a:graphic>
  </wp:inline></w:drawing>
</w:r>
{% endmacro %}

{% macro points(values) -%}
<c:ptCount val="{{ values | length }}"/>
{% for value in values %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ value }}</c:v></c:pt>{% endfor %}
{%- endmacro %}

{% macro chart(block) %}
{% set lines = block.kind == "lines" %}
{% set plot = "c:lineChart" if lines else "c:barChart" %}
<c:chartSpace xmlns:c="{{ drawingml }}/chart" xmlns:a="{{ drawingml }}/main">
  <c:roundedCorners val="0"/>
  <c:chart>
    <c:title>
      <c:tx><c:rich><a:bodyPr/><a:p><a:r><a:rPr sz="1000" b="1"><a:latin typeface="Calibri"/></a:rPr><a:t>{{ block.title }}</a:t></a:r></a:p></c:rich></c:tx>
      <c:overlay val="0"/>
    </c:title>
    <c:plotArea>
      <{{ plot }}>
        {% if lines %}<c:grouping val="standard"/>{% else %}<c:barDir val="col"/><c:grouping val="stacked"/>{% endif %}
        <c:varyColors val="0"/>
        {% for name, values in block.series.items() %}
        {% set fill %}<a:solidFill><a:srgbClr val="{{ colours[loop.index0] }}"/></a:solidFill>{% endset %}
        <c:ser>
          <c:idx val="{{ loop.index0 }}"/><c:order val="{{ loop.index0 }}"/>
          <c:tx><c:v>{{ name | text }}</c:v></c:tx>
          {% if lines %}
          <c:spPr><a:ln w="19050">{{ fill }}</a:ln></c:spPr>
          <c:marker><c:symbol val="circle"/><c:size val="3"/><c:spPr>{{ fill }}</c:spPr></c:marker>
          {% else %}
          <c:spPr>{{ fill }}</c:spPr>
          {% endif %}
          <c:cat><c:strLit>{{ points(block.steps) }}</c:strLit></c:cat>
          <c:val><c:numLit>{{ points(values) }}</c:numLit></c:val>
          {% if lines %}<c:smooth val="0"/>{% endif %}
        </c:ser>
        {% endfor %}
        {% if lines %}<c:marker val="1"/>{% else %}<c:gapWidth val="40"/><c:overlap val="100"/>{% endif %}
        <c:axId val="1"/><c:axId val="2"/>
      </{{ plot }}>
      <c:catAx>
        <c:axId val="1"/><c:scaling/><c:delete val="0"/><c:axPos val="b"/>
        <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
        <c:txPr><a:bodyPr rot="-2700000"/><a:p><a:pPr><a:defRPr/></a:pPr></a:p></c:txPr>
        <c:crossAx val="2"/><c:tickLblSkip val="{{ (block.steps | length + 6) // 7 }}"/>
      </c:catAx>
      <c:valAx>
        <c:axId val="2"/><c:scaling><c:min val="0"/></c:scaling><c:delete val="0"/><c:axPos val="l"/>
        <c:majorGridlines><c:spPr><a:ln><a:solidFill><a:srgbClr val="DDDDDD"/></a:solidFill></a:ln></c:spPr></c:majorGridlines>
        <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/>
        <c:crossAx val="1"/><c:crossBetween val="between"/><c:majorUnit val="{{ block.grid_step }}"/>
      </c:valAx>
    </c:plotArea>
    {% if lines or block.series | length > 1 %}<c:legend><c:legendPos val="b"/><c:overlay val="0"/></c:legend>{% endif %}
  </c:chart>
  <c:spPr><a:ln><a:noFill/></a:ln></c:spPr>
  <c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr sz="800"><a:latin typeface="Calibri"/></a:defRPr></a:pPr></a:p></c:txPr>
</c:chartSpace>
{% endmacro %}
