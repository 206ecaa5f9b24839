import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockPlacementStatus;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeStorageInfo;
import org.apache.hadoop.hdfs.server.blockmanagement.PlacementCluster;
import org.apache.hadoop.net.Node;
import org.apache.hadoop.net.NodeBase;

/** Reads a command a line, with tabs between its fields. `choose` and `verify` answer with a line. */
public final class PlacementOracle {
  public static void main(String[] args) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    PlacementCluster cluster = null;
    for (String line; (line = input.readLine()) != null; ) {
      String[] field = line.split("\t", -1);
      switch (field[0]) {
        case "policy" -> cluster = new PlacementCluster(field[1]);
        case "host" -> cluster.add(field[1], field[2], field[3].isEmpty() ? null : field[3], split(field[4]));
        case "retire" -> cluster.retire(field[1]);
        case "choose" -> System.out.println(choose(cluster, field));
        case "verify" -> {
          BlockPlacementStatus status = cluster.verify(split(field[2]), Integer.parseInt(field[1]));
          System.out.println(status.isPlacementPolicySatisfied() + " " + status.getAdditionalReplicasRequired());
        }
        default -> throw new IllegalArgumentException(line);
      }
    }
  }

  private static String choose(PlacementCluster cluster, String[] field) {
    Node writer = field[2].startsWith("/") ? new NodeBase(field[2]) : cluster.hosts.get(field[2]);
    List<String> existing = Arrays.asList(split(field[3]));
    List<String> excluded = Arrays.asList(split(field[4]));
    StringJoiner answer = new StringJoiner(",");
    int replicas = Integer.parseInt(field[1]);
    for (DatanodeStorageInfo target :
        cluster.choose(replicas, writer, existing, excluded, cluster.storagePolicy(field[5]))) {
      answer.add(target.getDatanodeDescriptor().getHostName() + ":" + target.getStorageType());
    }
    return answer.toString();
  }

  private static String[] split(String list) {
    return list.isEmpty() ? new String[0] : list.split(",");
  }
}
