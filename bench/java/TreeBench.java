import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.net.NetworkTopology;
import org.apache.hadoop.net.Node;
import org.apache.hadoop.net.NodeBase;

/** Hadoop's side of suites/tree.mjs. Arguments: a file of "name location", a file of host indexes. */
public final class TreeBench {
  public static void main(String[] args) throws Exception {
    List<String[]> rows = Files.lines(Path.of(args[0])).map(line -> line.split(" ")).toList();
    int[] picks = Files.lines(Path.of(args[1])).mapToInt(Integer::parseInt).toArray();
    int rounds = picks.length - 3;

    Timing.report("build", () -> {
      Timing.sink = build(rows).getNumOfLeaves();
      return rows.size();
    });

    NetworkTopology tree = build(rows);
    String[] paths = new String[picks.length];
    String[] outside = new String[picks.length];
    Node[] hosts = new Node[picks.length];
    for (int i = 0; i < picks.length; i++) {
      String[] row = rows.get(picks[i]);
      paths[i] = row[1] + "/" + row[0];
      outside[i] = "~" + row[1];
      hosts[i] = tree.getNode(paths[i]);
    }

    Timing.report("look-up", () -> {
      long sum = 0;
      for (int i = 0; i < rounds; i++) if (tree.getNode(paths[i]) != null) sum++;
      Timing.sink = sum;
      return rounds;
    });
    Timing.report("distance", () -> {
      long sum = 0;
      for (int i = 0; i < rounds; i++) sum += tree.getDistance(hosts[i], hosts[i + 1]);
      Timing.sink = sum;
      return rounds;
    });
    Timing.report("random choice", () -> {
      long sum = 0;
      for (int i = 0; i < rounds; i++) if (tree.chooseRandom("") != null) sum++;
      Timing.sink = sum;
      return rounds;
    });
    Timing.report("choice outside a rack, two excluded", () -> {
      long sum = 0;
      for (int i = 0; i < rounds; i++) {
        if (tree.chooseRandom(outside[i], List.of(hosts[i + 1], hosts[i + 2])) != null) sum++;
      }
      Timing.sink = sum;
      return rounds;
    });
    Timing.report("sort three replicas", () -> {
      long sum = 0;
      for (int i = 0; i < rounds; i++) {
        Node[] replicas = {hosts[i + 1], hosts[i + 2], hosts[i + 3]};
        tree.sortByDistance(hosts[i], replicas, 3);
        if (replicas[0] == hosts[i + 1]) sum++;
      }
      Timing.sink = sum;
      return rounds;
    });
    Timing.report("remove and add", () -> {
      for (int i = 0; i < rounds; i++) {
        tree.remove(hosts[i]);
        tree.add(hosts[i]);
      }
      return rounds;
    });
  }

  private static NetworkTopology build(List<String[]> rows) {
    NetworkTopology tree = new NetworkTopology();
    for (String[] row : rows) tree.add(new NodeBase(row[0], row[1]));
    return tree;
  }
}
