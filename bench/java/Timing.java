import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/** Times Hadoop by the rule that support/measure.mjs applies to topo. */
final class Timing {
  private static final long WARM_UP_NS = 1_500_000_000L;
  private static final long MEASURE_NS = 700_000_000L;
  private static final int MIN_ROUNDS = 3;

  /** Results go here, so that the compiler cannot drop the work. */
  static volatile long sink;

  /** Prints the median nanoseconds for one operation. A round does many and returns how many. */
  static void report(String label, Callable<Integer> round) throws Exception {
    for (long end = System.nanoTime() + WARM_UP_NS; System.nanoTime() < end; ) round.call();
    List<Double> times = new ArrayList<>();
    long end = System.nanoTime() + MEASURE_NS;
    while (times.size() < MIN_ROUNDS || System.nanoTime() < end) {
      long start = System.nanoTime();
      int operations = round.call();
      times.add((System.nanoTime() - start) / (double) operations);
    }
    Collections.sort(times);
    System.out.println(label + "\t" + times.get(times.size() / 2));
  }
}
