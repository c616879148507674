package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;

import dev.kernelfit.parsers.binary.io.BadBinaryException;
import dev.kernelfit.parsers.files.BlockInput;
import dev.kernelfit.parsers.files.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** Passes a stream on and reports the size of each block, until a limit or the scan's end. */
final class Metered extends BlockInput {
  private final InputStream in;
  private final Workers workers;
  private final LongConsumer meter;

  Metered(InputStream in, Workers workers, LongConsumer meter) {
    this.in = in;
    this.workers = workers;
    this.meter = meter;
  }

  @Override
  protected int readBlock(byte[] into, int offset, int length) throws IOException {
    workers.stopIfFailed();
    int count = in.read(into, offset, length);
    try {
      meter.accept(Math.max(0, count));
    } catch (BadBinaryException limit) {
      throw new UnreadableException(BAD_INPUT, String.valueOf(limit.getMessage()));
    }
    return count;
  }
}
