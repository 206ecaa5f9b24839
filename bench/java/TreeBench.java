import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.net.NetworkTopology;
import org.apache.hadoop.net.Node;
import org.apache.hadoop.net.NodeBase;

/** Hadoop's side of suites/tree.mjs. Arguments: a file of "name location", a file of host indexes. */
public final class TreeBench {
  private static final int ROUND = 4096;
  private static int[] picks;
  private static int position;

  /** The first of the picks for one round, which may use four for each operation. */
  private static int next() {
    position = (position + 4 * ROUND) % picks.length;
    return position;
  }

  public static void main(String[] args) throws Exception {
    List<String[]> rows = Files.lines(Path.of(args[0])).map(line -> line.split(" ")).toList();
    picks = Files.lines(Path.of(args[1])).mapToInt(Integer::parseInt).toArray();

    Timing.report("build", () -> {
      Timing.sink = build(rows).getNumOfLeaves();
      return rows.size();
    });

    NetworkTopology tree = build(rows);
    String[] paths = new String[rows.size()];
    String[] outside = new String[rows.size()];
    Node[] hosts = new Node[rows.size()];
    for (int i = 0; i < rows.size(); i++) {
      String[] row = rows.get(i);
      paths[i] = row[1] + "/" + row[0];
      outside[i] = "~" + row[1];
      hosts[i] = tree.getNode(paths[i]);
    }

    Timing.report("look-up", () -> {
      long sum = 0;
      for (int i = 0, p = next(); i < ROUND; i++) {
        if (tree.getNode(paths[picks[p++]]) != null) sum++;
      }
      Timing.sink = sum;
      return ROUND;
    });
    Timing.report("distance", () -> {
      long sum = 0;
      for (int i = 0, p = next(); i < ROUND; i++) {
        sum += tree.getDistance(hosts[picks[p++]], hosts[picks[p++]]);
      }
      Timing.sink = sum;
      return ROUND;
    });
    Timing.report("random choice", () -> {
      long sum = 0;
      for (int i = 0; i < ROUND; i++) if (tree.chooseRandom("") != null) sum++;
      Timing.sink = sum;
      return ROUND;
    });
    Timing.report("choice outside a rack, two excluded", () -> {
      long sum = 0;
      for (int i = 0, p = next(); i < ROUND; i++) {
        String scope = outside[picks[p++]];
        if (tree.chooseRandom(scope, List.of(hosts[picks[p++]], hosts[picks[p++]])) != null) sum++;
      }
      Timing.sink = sum;
      return ROUND;
    });
    Timing.report("sort three replicas", () -> {
      long sum = 0;
      for (int i = 0, p = next(); i < ROUND; i++) {
        Node[] replicas = {hosts[picks[p++]], hosts[picks[p++]], hosts[picks[p++]]};
        Node first = replicas[0];
        tree.sortByDistance(hosts[picks[p++]], replicas, 3);
        if (replicas[0] == first) sum++;
      }
      Timing.sink = sum;
      return ROUND;
    });
    Timing.report("remove and add", () -> {
      for (int i = 0, p = next(); i < ROUND; i++) {
        int pick = picks[p++];
        tree.remove(hosts[pick]);
        hosts[pick] = new NodeBase(rows.get(pick)[0], rows.get(pick)[1]);
        tree.add(hosts[pick]);
      }
      return ROUND;
    });
  }

  private static NetworkTopology build(List<String[]> rows) {
    NetworkTopology tree = new NetworkTopology();
    for (String[] row : rows) tree.add(new NodeBase(row[0], row[1]));
    return tree;
  }
}
