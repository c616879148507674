package dev.kernelfit.parsers.inventory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.parsers.binary.BinaryReader;
import dev.kernelfit.parsers.binary.Format;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.files.Content;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** GPU modules inside a file that is no binary: a script, a class file or a resource. */
final class QuotedModules {
  private static final int LARGEST = 16 << 20;
  private static final Pattern LINE_ESCAPE = Pattern.compile("\\\\[nrt]");
  private static final Pattern BETWEEN_LITERALS =
      Pattern.compile("\"\\s*+[+,\\\\]?\\s*+\"|\\\\\\r?\\n");
  private static final Pattern HEX_BYTE = Pattern.compile("0[xX](\\p{XDigit}{1,2})\\b");

  /** How an ELF file starts in bin2c's and xxd's arrays. */
  private static final Pattern ELF_IN_HEX = Pattern.compile("(?i)0x7f,\\s*0x45,\\s*0x4c,\\s*0x46,");

  /** A cubin's or code object's first bytes in base 64, in a bytes literal and in a class file. */
  private static final List<String> ELF_SPELLINGS =
      List.of("f0VMRgIBA", "\\x7fELF\\x02\\x01\\x01", "\177ELF\2\1\1");

  private static final Pattern GPU_ABI =
      Pattern.compile("T[M-P]|U[A-H]|[3A@](?:\\\\x0[1-8]|[\1-\10])");

  private QuotedModules() {}

  /**
   * Returns whether it has any. A script is read whole, and any other file only if a module starts
   * in its head.
   */
  static boolean read(Content content, String head, Place place, Context context, ScanResult out)
      throws IOException {
    boolean mayHave =
        KnownFiles.isScript(out.location.fileName()) || head.startsWith("#!") || hasSign(head);
    if (!mayHave) {
      return false;
    }
    byte[] first = content.head(head.length() < Format.HEAD_BYTES ? head.length() : LARGEST);
    place.expansion().pass(first.length);
    String text = new String(first, ISO_8859_1);
    if (!hasSign(text) || (!place.isInput() && KnownFiles.isIllustration(place.path()))) {
      return false;
    }
    List<UnaryOperator<String>> spellings =
        List.of(QuotedModules::unquoted, it -> it, QuotedModules::fromHex);
    for (UnaryOperator<String> decoder :
        text.indexOf('\0') < 0 ? spellings : spellings.subList(1, 2)) {
      Bytes data = Bytes.of(decoder.apply(text).getBytes(ISO_8859_1));
      GpuBinary found = BinaryReader.readModules(data, context.wantsKernels(), place.expansion());
      if (found.mayHaveGpuCode()) {
        out.binaries.add(found.toBuilder().location(out.location).build());
        return true;
      }
    }
    return spellsMachineCode(text)
        && out.unread.add(
            Unread.of(
                out.location,
                Unread.Kind.NOT_EXAMINED,
                "holds GPU machine code in a form that kernelfit cannot read; save that as a file and check it"));
  }

  private static boolean hasSign(String text) {
    return text.contains(".target sm_")
        || text.contains(".target\tsm_")
        || spellsMachineCode(text)
        || ((text.contains("0x7f,") || text.contains("0x7F,")) && ELF_IN_HEX.matcher(text).find());
  }

  private static boolean spellsMachineCode(String text) {
    for (String start : ELF_SPELLINGS) {
      for (int at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
        if (GPU_ABI.matcher(text).region(at + start.length(), text.length()).lookingAt()) {
          return true;
        }
      }
    }
    return false;
  }

  private static String unquoted(String source) {
    return LINE_ESCAPE.matcher(BETWEEN_LITERALS.matcher(source).replaceAll("")).replaceAll("\n");
  }

  private static String fromHex(String source) {
    StringBuilder bytes = new StringBuilder();
    HEX_BYTE
        .matcher(source)
        .results()
        .forEach(it -> bytes.append((char) Integer.parseInt(it.group(1), 16)));
    return bytes.toString();
  }
}
