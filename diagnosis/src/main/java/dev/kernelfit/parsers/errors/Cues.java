package dev.kernelfit.parsers.errors;

import dev.kernelfit.core.facts.ErrorCodes;
import dev.kernelfit.core.facts.LoaderVariable;
import dev.kernelfit.core.facts.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;

/**
 * The words without which a passage of a log tells nothing, as one Aho-Corasick automaton. It
 * ignores letter case, and reads any run of white space and punctuation as one gap.
 */
final class Cues {
  /** The head of cues.tsv says what each means. */
  enum Role {
    SIGN,
    CALL,
    CODE
  }

  /** Bits that a symbol takes. A state is the offset of its row, so the next is one look-up. */
  private static final int BITS = 6;

  private static final String SYMBOLS = " abcdefghijklmnopqrstuvwxyz0123456789_=+";
  private static final int GAP = 0;
  private static final int LONGEST = 24;
  // The unused end of a state's row holds the state of the longest cue that ends there.
  private static final int ENDS = SYMBOLS.length();

  private final byte[] symbols = new byte[128];
  private final Map<Integer, Role> roles = new HashMap<>();
  private int[] next = new int[1 << 18];
  private int size = 1 << BITS;

  Cues() {
    for (int i = 0; i < SYMBOLS.length(); i++) {
      symbols[SYMBOLS.charAt(i)] = (byte) i;
      symbols[Character.toUpperCase(SYMBOLS.charAt(i))] = (byte) i;
    }
    wordsOfMessages().forEach(this::add);
    for (Table.Row row : Table.read(Cues.class.getResourceAsStream("cues.tsv"))) {
      Role role = Role.valueOf(row.get("role").toUpperCase(Locale.ROOT));
      row.list("words").forEach(word -> roles.put(add(word.replace('^', ' ')) >> BITS, role));
    }
    link();
  }

  private static List<String> wordsOfMessages() {
    List<String> words = new ArrayList<>();
    Message.all().forEach(message -> message.longestWords().ifPresent(words::add));
    words.addAll(LoaderComplaint.phrases());
    LoaderVariable.all().forEach(variable -> words.add(variable.name()));
    for (ErrorCodes.Code code : ErrorCodes.all()) {
      code.text().ifPresent(words::add);
    }
    return words;
  }

  private int add(String words) {
    int state = 0;
    int last = -1;
    for (int i = 0; i < Math.min(words.length(), LONGEST); i++) {
      int symbol = symbol(words.charAt(i));
      if (symbol != GAP || last != GAP) {
        if (next[state + symbol] == 0) {
          next = size < next.length ? next : Arrays.copyOf(next, 2 * size);
          next[state + symbol] = size;
          size += 1 << BITS;
        }
        state = next[state + symbol];
      }
      last = symbol;
    }
    next[state + ENDS] = state;
    return state;
  }

  /** Fills each missing step with that of the state's longest suffix. */
  private void link() {
    Queue<int[]> open = new ArrayDeque<>(List.of(new int[] {0, 0, -1}));
    while (!open.isEmpty()) {
      int[] entry = open.remove();
      int state = entry[0];
      int suffix = entry[1];
      for (int symbol = 0; symbol <= ENDS; symbol++) {
        int own = next[state + symbol];
        if (own == 0) {
          next[state + symbol] = next[suffix + symbol];
        } else if (symbol < ENDS) {
          open.add(new int[] {own, state == 0 ? 0 : next[suffix + symbol], symbol});
        }
      }
      if (entry[2] == GAP) {
        next[state + GAP] = state;
      }
    }
  }

  private int symbol(char c) {
    return c < symbols.length ? symbols[c] : GAP;
  }

  /** Returns the state after one more character. The first state is 0. */
  int step(int state, char c) {
    return next[state + symbol(c)];
  }

  Role role(int cue) {
    return roles.getOrDefault(cue, Role.SIGN);
  }

  /** Returns a number for the cue that has just ended, or 0. */
  int ended(int state) {
    return next[state + ENDS] >> BITS;
  }
}
