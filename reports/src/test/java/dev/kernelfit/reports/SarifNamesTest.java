package dev.kernelfit.reports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import java.util.List;
import org.junit.jupiter.api.Test;

class SarifNamesTest {
  @Test
  void aFolderWhoseNameEndsInAnExclamationMarkIsNoArchive() {
    Location file = Location.of("wow!/libk.so");
    Inventory failing = Inventory.of(Samples.binary(file, "sm_75"));
    Inventory damaged = Inventory.of(Unread.of(file, Unread.Kind.BAD_INPUT, "is cut short"));

    for (Inventory input : List.of(failing, damaged)) {
      assertThat(place(input).toString())
          .contains("\"uri\":\"wow%21/libk.so\"")
          .doesNotContain("logicalLocations");
    }
  }

  @Test
  void aMemberPointsToItsArchive() {
    Location member = Location.of("wow!/app.jar").member("libk.so");

    assertThat(place(Inventory.of(Samples.binary(member, "sm_75"))).toString())
        .contains("\"uri\":\"wow%21/app.jar\"", "\"fullyQualifiedName\":\"wow!/app.jar!/libk.so\"");
  }

  private static JsonObject place(Inventory input) {
    String log =
        Samples.report(Fleet.of(List.of(Samples.H100)), input).toString(Report.Format.SARIF);
    JsonElement at = JsonParser.parseString(log);
    for (String list : List.of("runs", "results", "locations")) {
      at = at.getAsJsonObject().getAsJsonArray(list).get(0);
    }
    return at.getAsJsonObject();
  }
}
