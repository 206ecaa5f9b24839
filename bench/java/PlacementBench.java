import java.util.List;
import org.apache.hadoop.hdfs.protocol.BlockStoragePolicy;
import org.apache.hadoop.hdfs.server.blockmanagement.PlacementCluster;
import org.apache.hadoop.net.Node;

/** Times chooseTarget. Each argument is `policy,hosts,hostsInRack,replicas`. */
public final class PlacementBench {
  private static final int BLOCKS = 500;

  public static void main(String[] args) throws Exception {
    for (String label : args) {
      String[] field = label.split(",");
      PlacementCluster cluster = new PlacementCluster(field[0]);
      int hostsInRack = Integer.parseInt(field[2]);
      for (int id = 0; id < Integer.parseInt(field[1]); id++) {
        cluster.add("host" + id, "/rack" + id / hostsInRack, null, "DISK");
      }
      Node[] writers = cluster.hosts.values().toArray(new Node[0]);
      BlockStoragePolicy hot = cluster.storagePolicy("HOT");
      int replicas = Integer.parseInt(field[3]);
      int[] next = {0};
      Timing.report(
          label,
          () -> {
            for (int block = 0; block < BLOCKS; block++) {
              next[0] = (next[0] + 7919) % writers.length;
              int placed = cluster.choose(replicas, writers[next[0]], List.of(), List.of(), hot).length;
              if (placed != replicas) throw new IllegalStateException("Placed only " + placed);
            }
            return BLOCKS;
          });
    }
  }
}
