package dev.kernelfit.reports.check;

import static java.util.stream.Collectors.joining;

import com.google.common.io.CharStreams;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.rules.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A check as the test report that CI servers show: a suite for each kind of device. */
public final class JunitXml {
  /** A test's result, named as its element is. What does not load but is accepted is skipped. */
  private enum Result {
    PASSED,
    FAILURE,
    ERROR,
    SKIPPED;

    static Result of(Status status, boolean loads) {
      return switch (status) {
        case PASSED -> loads ? PASSED : SKIPPED;
        case UNKNOWN, FAILED -> FAILURE;
        case BAD_INPUT -> ERROR;
      };
    }
  }

  private record Case(String name, Result result, String type, List<String> lines) {}

  private JunitXml() {}

  public static void write(GateResult result, Appendable out) throws IOException {
    Map<String, List<Case>> suites = new LinkedHashMap<>();
    List<Part> inputs = Part.inputs(result);
    for (DeviceKind kind : DeviceKind.of(result.rows())) {
      List<Case> cases = suites.computeIfAbsent(kind.label(), unused -> new ArrayList<>());
      for (Part input : inputs) {
        for (List<Row> own : Groups.by(input.on(kind), JunitXml::name)) {
          cases.add(of(own, kind, result));
        }
      }
    }
    suites.put("machines", Unjudged.machines(result).stream().map(JunitXml::of).toList());
    suites.put("files", Unjudged.files(result).stream().map(JunitXml::of).toList());
    suites.values().removeIf(List::isEmpty);
    try {
      XMLStreamWriter xml =
          XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(CharStreams.asWriter(out));
      xml.writeStartDocument("UTF-8", "1.0");
      start(xml, "testsuites", "kernelfit");
      count(xml, suites.values().stream().flatMap(List::stream).toList());
      for (Map.Entry<String, List<Case>> suite : suites.entrySet()) {
        start(xml, "testsuite", suite.getKey());
        count(xml, suite.getValue());
        for (Case test : suite.getValue()) {
          write(xml, suite.getKey(), test);
        }
        xml.writeEndElement();
      }
      xml.writeEndDocument();
      xml.flush();
    } catch (XMLStreamException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
    out.append('\n');
  }

  /** A package is one test, and so is each file that is in none. */
  private static String name(Row row) {
    String owner = Part.packageOf(row.verdict());
    return owner.isEmpty() ? row.verdict().binary().name() : owner + " in " + row.verdict().input();
  }

  /** The first row decides. */
  private static Case of(List<Row> rows, DeviceKind kind, GateResult result) {
    Row row = rows.get(0);
    Outcome whole = Part.together(rows).outcome();
    Result outcome = Result.of(row.status(), whole.loads());
    if (outcome == Result.PASSED) {
      return new Case(name(row), outcome, "", List.of());
    }
    FailureGroup failure = new FailureGroup(result, List.of(row));
    List<String> lines = failure.inFull(whole + ": ");
    if (!Part.packageOf(row.verdict()).isEmpty()) {
      rows.stream()
          .map(Row::verdict)
          .filter(it -> !it.loads())
          .forEach(it -> lines.add(it.outcome() + ": " + it.binary().name()));
    }
    if (!kind.machines().isEmpty()) {
      lines.add("Machines: " + Words.list(kind.machines()));
    }
    return new Case(name(row), outcome, failure.rule(), lines);
  }

  private static Case of(Unjudged it) {
    return new Case(
        it.name(), Result.of(it.status(), false), it.rule().orElse(""), List.of(it.text()));
  }

  private static void write(XMLStreamWriter xml, String suite, Case test)
      throws XMLStreamException {
    start(xml, "testcase", test.name());
    xml.writeAttribute("classname", Words.printable(suite));
    if (test.result() != Result.PASSED) {
      xml.writeStartElement(Words.id(test.result()));
      xml.writeAttribute("message", Words.printable(test.lines().get(0)));
      if (test.result() != Result.SKIPPED) {
        xml.writeAttribute("type", test.type());
        xml.writeCharacters(test.lines().stream().map(Words::printable).collect(joining("\n")));
      }
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static void start(XMLStreamWriter xml, String element, String name)
      throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
    xml.writeAttribute("name", Words.printable(name));
  }

  private static void count(XMLStreamWriter xml, List<Case> cases) throws XMLStreamException {
    List<Result> results = cases.stream().map(Case::result).toList();
    xml.writeAttribute("tests", Integer.toString(results.size()));
    xml.writeAttribute(
        "failures", Integer.toString(Collections.frequency(results, Result.FAILURE)));
    xml.writeAttribute("errors", Integer.toString(Collections.frequency(results, Result.ERROR)));
    xml.writeAttribute("skipped", Integer.toString(Collections.frequency(results, Result.SKIPPED)));
  }
}
