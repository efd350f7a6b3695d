{# An ICH E2B(R3) batch. The comments give each value's data element. The schema fixes the order. #}
{% set ICH = "2.16.840.1.113883.3.989.2.1"|safe %}
{% set MEDDRA = "2.16.840.1.113883.6.163"|safe %}
{% set now = batch.at.strftime("%Y%m%d%H%M%S%z") %}
{% set EVENT = 'classCode="OBS" moodCode="EVN"'|safe %}
{% set GIVEN = 'classCode="SBADM" moodCode="EVN"'|safe %}
{% set ACT = 'classCode="CACT" moodCode="EVN"'|safe %}
{% macro device(part, type, root, name) %}
<{{ part }} typeCode="{{ type }}"><device classCode="DEV" determinerCode="INSTANCE"><id root="{{ ICH }}.3.{{ root }}" extension="{{ name }}"/></device></{{ part }}>
{%- endmacro %}
{% macro code(value, list, name) %}
<code code="{{ value }}" codeSystem="{{ ICH }}.1.{{ list }}" displayName="{{ name }}"/>
{%- endmacro %}
{% macro choice(value, list) %}
<value xsi:type="CE" code="{{ value }}" codeSystem="{{ ICH }}.1.{{ list }}"/>
{%- endmacro %}
{% macro country(value) %}
<asLocatedEntity classCode="LOCE"><location classCode="COUNTRY" determinerCode="INSTANCE"><code code="{{ value }}" codeSystem="1.0.3166.1.2.2"/></location></asLocatedEntity>
{%- endmacro %}
{% macro product(drug) %}
<consumable typeCode="CSM"><instanceOfKind classCode="INST"><kindOfProduct classCode="MMAT" determinerCode="KIND"><name>{{ drug.product or drug.name }}</name>{{ caller() }}</kindOfProduct></instanceOfKind></consumable>
{%- endmacro %}
{% macro days(first, last="") %}
{% if first or last %}
<effectiveTime xsi:type="IVL_TS">{% if first %}<low value="{{ first|replace("-", "") }}"/>{% endif %}{% if last %}<high value="{{ last|replace("-", "") }}"/>{% endif %}</effectiveTime>
{%- endif %}
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<MCCI_IN200100UV01 xmlns="urn:hl7-org:v3" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" ITSVersion="XML_1.0">
  <id root="{{ ICH }}.3.22" extension="{{ batch.id }}"/>{# N.1.2 +#}
  <creationTime value="{{ now }}"/>{# N.1.5 +#}
  <responseModeCode code="D"/>
  <interactionId root="2.16.840.1.113883.1.6" extension="MCCI_IN200100UV01"/>
  <name code="1" codeSystem="{{ ICH }}.1.1" displayName="ichicsr"/>{# N.1.1 +#}
{% for case in batch.cases %}
{% set patient = case.patient %}
{% set given = case.drugs|selectattr("role", "in", ["suspect", "concomitant"])|list %}
  <PORR_IN049016UV>
    <id root="{{ ICH }}.3.1" extension="{{ case.report_id }}"/>{# N.2.r.1 +#}
    <creationTime value="{{ now }}"/>{# N.2.r.4 +#}
    <interactionId root="2.16.840.1.113883.1.6" extension="PORR_IN049016UV"/>
    <processingCode code="P"/>
    <processingModeCode code="T"/>
    <acceptAckCode code="AL"/>
    {{ device("receiver", "RCV", 12, batch.receiver) }}{# N.2.r.3 +#}
    {{ device("sender", "SND", 11, batch.sender) }}{# N.2.r.2 +#}
    <controlActProcess {{ ACT }}>
      <code code="PORR_TE049016UV" codeSystem="2.16.840.1.113883.1.18"/>
      <effectiveTime value="{{ now }}"/>{# C.1.2 +#}
      <subject typeCode="SUBJ"><investigationEvent classCode="INVSTG" moodCode="EVN">
        <id root="{{ ICH }}.3.1" extension="{{ case.report_id }}"/>{# C.1.1 +#}
        <id root="{{ ICH }}.3.2" extension="{{ case.report_id }}"/>{# C.1.8.1 +#}
        <code code="PAT_ADV_EVNT" codeSystem="2.16.840.1.113883.5.4"/>
        <text>{{ case.narrative|cut(100000) }}</text>{# H.1 +#}
        <statusCode code="active"/>
        <effectiveTime><low value="{{ case.day_zero.strftime("%Y%m%d") }}"/></effectiveTime>{# C.1.4 +#}
        <availabilityTime value="{{ case.last_received.strftime("%Y%m%d") }}"/>{# C.1.5 +#}
        <component typeCode="COMP"><adverseEventAssessment classCode="INVSTG" moodCode="EVN">
          <subject1 typeCode="SBJ"><primaryRole classCode="INVSBJ">
            <player1 classCode="PSN" determinerCode="INSTANCE">
              {% if patient.initials %}<name>{{ patient.initials }}</name>{% else %}<name nullFlavor="UNK"/>{% endif %}{# D.1 +#}
              {% if patient.sex in SEXES %}{# D.5 #}
              <administrativeGenderCode code="{{ SEXES[patient.sex] }}" codeSystem="1.0.5218"/>
              {% else %}
              <administrativeGenderCode nullFlavor="UNK"/>
              {% endif %}
            </player1>
            {% if patient.age is not none %}{# D.2.2, or else D.2.3 #}
            <subjectOf2 typeCode="SBJ"><observation {{ EVENT }}>{{ code(3, 19, "age") }}<value xsi:type="PQ" value="{{ patient.age }}" unit="{{ AGE_UNITS[patient.age_unit] }}"/></observation></subjectOf2>
            {% elif patient.age_group in AGE_GROUPS %}
            <subjectOf2 typeCode="SBJ"><observation {{ EVENT }}>{{ code(4, 19, "ageGroup") }}{{ choice(AGE_GROUPS[patient.age_group], 9) }}</observation></subjectOf2>
            {% endif %}
            <subjectOf2 typeCode="SBJ"><organizer classCode="CATEGORY" moodCode="EVN">
              {{ code(1, 20, "relevantMedicalHistoryAndConcurrentConditions") }}
              <component typeCode="COMP"><observation {{ EVENT }}>
                {{ code(18, 19, "historyAndConcurrentConditionText") }}
                {% if patient.history %}<value xsi:type="ED">{{ patient.history }}</value>{% else %}<value xsi:type="ED" nullFlavor="UNK"/>{% endif %}{# D.7.2 +#}
              </observation></component>
            </organizer></subjectOf2>
            {% for drug in case.drugs if drug.role == "past" %}{# D.8.r #}
            {% if loop.first %}
            <subjectOf2 typeCode="SBJ"><organizer classCode="CATEGORY" moodCode="EVN">
              {{ code(2, 20, "drugHistory") }}
            {% endif %}
              <component typeCode="COMP"><substanceAdministration {{ GIVEN }}>{{ days(drug.started, drug.stopped) }}{% call product(drug) %}{% endcall %}</substanceAdministration></component>
            {% if loop.last %}
            </organizer></subjectOf2>
            {% endif %}
            {% endfor %}
            {% for reaction in case.reactions or [NO_REACTION] %}
            <subjectOf2 typeCode="SBJ"><observation {{ EVENT }}>
              <id root="{{ row_id(case, "reaction", loop.index) }}"/>
              {{ code(29, 19, "reaction") }}{{ days(reaction.started) }}{# E.i.4 +#}
              {% if reaction.meddra %}{# E.i.2.1 #}
              <value xsi:type="CE" code="{{ reaction.meddra.llt_code }}" codeSystem="{{ MEDDRA }}" codeSystemVersion="{{ reaction.meddra.version }}" displayName="{{ reaction.meddra.llt }}">
              {% else %}
              <value xsi:type="CE" codeSystem="{{ MEDDRA }}">
              {% endif %}
                {% if reaction.words or (reaction.concept and not reaction.meddra) %}
                <originalText language="eng">{{ reaction.words or reaction.concept }}</originalText>{# E.i.1.1 +#}
                {% endif %}
              </value>
              {% for number, name, criteria in CRITERIA %}{# E.i.3.2, which is never false #}
              <outboundRelationship2 typeCode="PERT"><observation {{ EVENT }}>{{ code(number, 19, name) }}<value xsi:type="BL" {% if criteria|select("in", reaction.criteria)|list %}value="true"{% else %}nullFlavor="NI"{% endif %}/></observation></outboundRelationship2>
              {% endfor %}
              <outboundRelationship2 typeCode="PERT"><observation {{ EVENT }}>{{ code(27, 19, "outcome") }}{{ choice(OUTCOMES[reaction.outcome], 11) }}</observation></outboundRelationship2>{# E.i.7 +#}
            </observation></subjectOf2>
            {% endfor %}
            {% for drug in given %}
            {% if loop.first %}
            <subjectOf2 typeCode="SBJ"><organizer classCode="CATEGORY" moodCode="EVN">
              {{ code(4, 20, "drugInformation") }}
            {% endif %}
              <component typeCode="COMP"><substanceAdministration {{ GIVEN }}>
                <id root="{{ row_id(case, "drug", loop.index) }}"/>
                {% call product(drug) %}{# G.k.2.2, and G.k.2.3.r.1 #}
                  {% for substance in drug.name.split("/") if substance.strip() %}<ingredient classCode="ACTI"><ingredientSubstance classCode="MMAT" determinerCode="KIND"><name>{{ substance.strip() }}</name></ingredientSubstance></ingredient>{% endfor %}
                {% endcall +%}
                {% if drug.dose or drug.route or drug.batch or drug.started or drug.stopped %}{# G.k.4.r #}
                <outboundRelationship2 typeCode="COMP"><substanceAdministration {{ GIVEN }}>
                  {% if drug.dose %}<text>{{ drug.dose }}</text>{% endif %}{{ days(drug.started, drug.stopped) }}
                  {% if drug.route %}<routeCode codeSystem="{{ ICH }}.1.14"><originalText>{{ drug.route }}</originalText></routeCode>{% endif %}
                  {% if drug.batch %}<consumable typeCode="CSM"><instanceOfKind classCode="INST"><productInstanceInstance classCode="MMAT" determinerCode="INSTANCE"><lotNumberText>{{ drug.batch }}</lotNumberText></productInstanceInstance></instanceOfKind></consumable>{% endif %}
                </substanceAdministration></outboundRelationship2>
                {% endif %}
                {% for reaction in case.reactions if drug.rechallenge in RECHALLENGES %}{# G.k.9.i.4 #}
                <outboundRelationship2 typeCode="PERT"><observation {{ EVENT }}>
                  {{ code(31, 19, "recurranceOfReaction") }}{{ choice(RECHALLENGES[drug.rechallenge], 16) }}
                  <outboundRelationship1 typeCode="REFR"><actReference {{ EVENT }}><id root="{{ row_id(case, "reaction", loop.index) }}"/></actReference></outboundRelationship1>
                </observation></outboundRelationship2>
                {% endfor %}
                {% if drug.role == "suspect" and "medication_error" in case.situations %}{# G.k.10.r #}
                <outboundRelationship2 typeCode="REFR"><observation {{ EVENT }}>{{ code(9, 19, "codedDrugInformation") }}{{ choice(7, 17) }}</observation></outboundRelationship2>
                {% endif %}
                {% if drug.role == "suspect" and case.situations %}{# G.k.11 #}
                <outboundRelationship2 typeCode="REFR"><observation {{ EVENT }}>{{ code(2, 19, "additionalInformation") }}<value xsi:type="ST">Special situations: {% for tag in case.situations %}{{ wording.SITUATIONS[tag] }}{{ "; " if not loop.last else "." }}{% endfor %}</value></observation></outboundRelationship2>
                {% endif %}
                {% if drug.indication %}{# G.k.7.r.1 #}
                <inboundRelationship typeCode="RSON"><observation {{ EVENT }}>
                  {{ code(19, 19, "indication") }}
                  <value xsi:type="CE" codeSystem="{{ MEDDRA }}"><originalText>{{ drug.indication }}</originalText></value>
                  <performer typeCode="PRF"><assignedEntity classCode="ASSIGNED">{{ code(3, 21, "sourceReporter") }}</assignedEntity></performer>
                </observation></inboundRelationship>
                {% endif %}
                <inboundRelationship typeCode="CAUS"><act classCode="ACT" moodCode="EVN"><code code="{{ ACTIONS[drug.action] }}" codeSystem="{{ ICH }}.1.15"/></act></inboundRelationship>{# G.k.8 +#}
              </substanceAdministration></component>
            {% if loop.last %}
            </organizer></subjectOf2>
            {% endif %}
            {% endfor %}
          </primaryRole></subject1>
          {% for drug in given %}{# G.k.1 #}
          <component typeCode="COMP"><causalityAssessment {{ EVENT }}>
            {{ code(20, 19, "interventionCharacterization") }}
            {{ choice(2 if drug.role == "concomitant" else 3 if "interaction" in case.situations and case.suspects|length > 1 else 1, 13) }}
            <subject2 typeCode="SUBJ"><productUseReference {{ GIVEN }}><id root="{{ row_id(case, "drug", loop.index) }}"/></productUseReference></subject2>
          </causalityAssessment></component>
          {% endfor %}
          {% if remarks(batch, case) %}{# H.4 #}
          <component1 typeCode="COMP"><observationEvent {{ EVENT }}>
            {{ code(10, 19, "comment") }}
            <value xsi:type="ED">{{ remarks(batch, case)|cut(20000) }}</value>
            <author typeCode="AUT"><assignedEntity classCode="ASSIGNED">{{ code(1, 21, "sender") }}</assignedEntity></author>
          </observationEvent></component1>
          {% endif %}
        </adverseEventAssessment></component>
        <component typeCode="COMP"><observationEvent {{ EVENT }}>{{ code(1, 19, "additionalDocumentsAvailable") }}<value xsi:type="BL" value="false"/></observationEvent></component>{# C.1.6.1 +#}
        <component typeCode="COMP"><observationEvent {{ EVENT }}>{{ code(23, 19, "localCriteriaForExpedited") }}<value xsi:type="BL" value="{{ case.serious|lower }}"/></observationEvent></component>{# C.1.7 +#}
        <outboundRelationship typeCode="SPRT"><relatedInvestigation classCode="INVSTG" moodCode="EVN">
          {{ code(1, 22, "initialReport") }}
          <subjectOf2 typeCode="SUBJ"><controlActEvent {{ ACT }}><author typeCode="AUT"><assignedEntity classCode="ASSIGNED">{{ code(1, 3, "regulator") if batch.sender_type == 2 else code(2, 3, "other") }}</assignedEntity></author></controlActEvent></subjectOf2>{# C.1.8.2 +#}
        </relatedInvestigation></outboundRelationship>
        {% for other in case.linked if other in batch.report_ids %}{# C.1.10.r #}
        <outboundRelationship typeCode="SPRT"><relatedInvestigation classCode="INVSTG" moodCode="EVN">
          <code nullFlavor="NA"/>
          <subjectOf2 typeCode="SUBJ"><controlActEvent {{ ACT }}><id root="{{ ICH }}.3.2" extension="{{ batch.report_ids[other] }}"/></controlActEvent></subjectOf2>
        </relatedInvestigation></outboundRelationship>
        {% endfor %}
        <outboundRelationship typeCode="SPRT">
          <priorityNumber value="1"/>{# C.2.r.5 +#}
          <relatedInvestigation classCode="INVSTG" moodCode="EVN">
            {{ code(2, 22, "sourceReport") }}
            <subjectOf2 typeCode="SUBJ"><controlActEvent {{ ACT }}><author typeCode="AUT"><assignedEntity classCode="ASSIGNED"><assignedPerson classCode="PSN" determinerCode="INSTANCE">
              <name><family nullFlavor="{{ "MSK" if case.reporter.identifiable else "NASK" }}"/></name>{# C.2.r.1.4 +#}
              <asQualifiedEntity classCode="QUAL">{% if case.reporter.kind in QUALIFICATIONS %}<code code="{{ QUALIFICATIONS[case.reporter.kind] }}" codeSystem="{{ ICH }}.1.6"/>{% else %}<code nullFlavor="UNK"/>{% endif %}</asQualifiedEntity>{# C.2.r.4 +#}
              {{ country(case.reporter.country or batch.country) }}{# C.2.r.3 +#}
            </assignedPerson></assignedEntity></author></controlActEvent></subjectOf2>
          </relatedInvestigation>
        </outboundRelationship>
        <subjectOf1 typeCode="SUBJ"><controlActEvent {{ ACT }}><author typeCode="AUT"><assignedEntity classCode="ASSIGNED">
          <code code="{{ batch.sender_type }}" codeSystem="{{ ICH }}.1.7"/>{# C.3.1 +#}
          <assignedPerson classCode="PSN" determinerCode="INSTANCE">{{ country(batch.country) }}</assignedPerson>{# C.3.4.5 +#}
          <representedOrganization classCode="ORG" determinerCode="INSTANCE"><assignedEntity classCode="ASSIGNED"><representedOrganization classCode="ORG" determinerCode="INSTANCE"><name>{{ batch.sender }}</name></representedOrganization></assignedEntity></representedOrganization>{# C.3.2 +#}
        </assignedEntity></author></controlActEvent></subjectOf1>
        {% for other in case.replaces %}{# C.1.9.1.r #}
        <subjectOf1 typeCode="SUBJ"><controlActEvent {{ ACT }}><id root="{{ ICH }}.3.3" extension="{{ other }}" assigningAuthorityName="{{ batch.sender }}"/></controlActEvent></subjectOf1>
        {% endfor %}
        <subjectOf2 typeCode="SUBJ"><investigationCharacteristic {{ EVENT }}>{{ code(1, 23, "ichReportType") }}{{ choice(1, 2) }}</investigationCharacteristic></subjectOf2>{# C.1.3 +#}
        <subjectOf2 typeCode="SUBJ"><investigationCharacteristic {{ EVENT }}>{{ code(2, 23, "otherCaseIds") }}<value xsi:type="BL" {% if case.replaces %}value="true"{% else %}nullFlavor="NI"{% endif %}/></investigationCharacteristic></subjectOf2>{# C.1.9.1 +#}
        {% if case.reason %}{# C.1.11. A follow-up has none: its C.1.5 is later. #}
        <subjectOf2 typeCode="SUBJ"><investigationCharacteristic {{ EVENT }}>{{ code(3, 23, "nullificationAmendmentCode") }}{{ choice(1 if case.withdrawn else 2, 5) }}</investigationCharacteristic></subjectOf2>
        <subjectOf2 typeCode="SUBJ"><investigationCharacteristic {{ EVENT }}>{{ code(4, 23, "nullificationAmendmentReason") }}<value xsi:type="CE"><originalText>{{ case.reason|cut(2000) }}</originalText></value></investigationCharacteristic></subjectOf2>
        {% endif %}
      </investigationEvent></subject>
    </controlActProcess>
  </PORR_IN049016UV>
{% endfor %}
  {{ device("receiver", "RCV", 14, batch.receiver) }}{# N.1.4 +#}
  {{ device("sender", "SND", 13, batch.sender) }}{# N.1.3 +#}
</MCCI_IN200100UV01>
