package berth.render.helm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockUseTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{now}}",
        "{{- $t := (now) | unixEpoch -}}",
        "{{ date \"2006\" nil }}",
        "{{ list \"}} \\\" \" `\\` '\"'\n now }}",
        "{{/* it's */}} {{ ago .t }}",
        "{{ tpl \"at {{ now }}\" . }}",
        "{{ tpl (printf \"{{ %s }}\" \"now\") . }}"
      })
  void theseMayReadTheClock(String template) {
    assertThat(ClockUse.isIn(template)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "now {{ .Values.now }} {{ $date }} {{ .update }} date",
        "{{- /* for now }} */ -}}",
        "{{ fail \"this is now removed\" }}",
        "{{ \"unfinished \\"
      })
  void theseDoNot(String template) {
    assertThat(ClockUse.isIn(template)).isFalse();
  }
}
