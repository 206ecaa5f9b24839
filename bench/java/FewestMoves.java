import com.google.ortools.Loader;
import com.google.ortools.graph.MinCostFlow;
import java.util.Arrays;
import java.util.Scanner;

/**
 * The fewest moves that balance replica counts, by OR-Tools' minimum-cost flow.
 *
 * <p>Standard input: the numbers of racks, brokers and partitions, and the replication factor; for
 * each broker its rack and its least and most replicas; for each partition a count and that many
 * brokers. It prints the moves and the nanoseconds of the solve alone.
 */
public final class FewestMoves {
  public static void main(String[] args) {
    Loader.loadNativeLibraries();
    Scanner in = new Scanner(System.in);
    int racks = in.nextInt(), brokers = in.nextInt(), partitions = in.nextInt();
    int factor = in.nextInt();
    MinCostFlow flow = new MinCostFlow();
    int spare = brokers;
    long unclaimed = (long) partitions * factor;
    int[] rackOf = new int[brokers];
    for (int broker = 0; broker < brokers; broker++) {
      rackOf[broker] = in.nextInt();
      int least = in.nextInt(), most = in.nextInt();
      flow.setNodeSupply(broker, -least);
      flow.addArcWithCapacityAndUnitCost(broker, spare, most - least, 0);
      unclaimed -= least;
    }
    flow.setNodeSupply(spare, -unclaimed);

    int[] cost = new int[brokers];
    for (int partition = 0, node = spare + 1; partition < partitions; partition++) {
      Arrays.fill(cost, 1);
      for (int held = in.nextInt(); held > 0; held--) cost[in.nextInt()] = 0;
      int source = node++;
      flow.setNodeSupply(source, factor);
      for (int rack = 0; rack < racks; rack++) {
        flow.addArcWithCapacityAndUnitCost(source, node + rack, 1, 0);
      }
      for (int broker = 0; broker < brokers; broker++) {
        flow.addArcWithCapacityAndUnitCost(node + rackOf[broker], broker, 1, cost[broker]);
      }
      node += racks;
    }

    long start = System.nanoTime();
    MinCostFlow.Status status = flow.solve();
    long nanoseconds = System.nanoTime() - start;
    if (status != MinCostFlow.Status.OPTIMAL) throw new IllegalStateException(status.toString());
    System.out.println(flow.getOptimalCost() + " " + nanoseconds);
  }
}
