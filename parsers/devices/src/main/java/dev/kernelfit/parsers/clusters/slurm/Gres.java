package dev.kernelfit.parsers.clusters.slurm;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;

/**
 * The GPUs of one type on a node, from Slurm's list of generic resources.
 *
 * @param type what the site calls them, or ""
 * @param isCut whether sinfo's column ended within the type, so that "a10" may be an A100
 */
record Gres(String type, int count, boolean isCut) {
  /** Where a list comes from, which decides what a missing count or a zero means. */
  enum Source {
    SETTING,
    COLUMN,
    COLUMN_OF_USED
  }

  /** Reads the GPUs in a list such as "gpu:a100:4(S:0-1),mps:400". */
  static List<Gres> parse(String list, Source source) {
    List<Gres> gpus = new ArrayList<>();
    for (String item : HostLists.items(list)) {
      String bare = item.replace("(null)", "").replaceFirst("\\(.*", "");
      List<String> parts = new ArrayList<>(Splitter.on(':').splitToList(bare));
      parts.remove("no_consume");
      String name = Ascii.toLowerCase(parts.remove(0)).replace("gres/", "");
      if (!name.equals("gpu")) {
        if (source != Source.SETTING
            && !gpus.isEmpty()
            && "gpu".startsWith(name)
            && !name.isEmpty()) {
          gpus.add(new Gres("", 1, true));
        }
        continue;
      }
      Integer count = parts.isEmpty() ? null : Ints.tryParse(parts.get(parts.size() - 1));
      // Alone, a number such as 3090 is a type.
      if (count != null && parts.size() == 1 && count > 256) {
        count = null;
      }
      String type = parts.size() > (count == null ? 0 : 1) ? parts.get(0) : "";
      boolean isCut = source != Source.SETTING && count == null && parts.size() == 1;
      boolean isIdle =
          source == Source.COLUMN_OF_USED && (!type.isEmpty() || item.contains("(IDX"));
      if (count == null || count > 0 || isIdle) {
        gpus.add(new Gres(type, count == null ? 1 : Math.max(count, 1), isCut));
      }
    }
    return gpus;
  }
}
