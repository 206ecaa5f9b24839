// In Hadoop's package, because only from there can a policy be set up without a NameNode.
package org.apache.hadoop.hdfs.server.blockmanagement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.net.DFSNetworkTopology;
import org.apache.hadoop.hdfs.protocol.BlockStoragePolicy;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.server.protocol.DatanodeStorage;
import org.apache.hadoop.hdfs.server.protocol.StorageReport;
import org.apache.hadoop.net.NetworkTopology;
import org.apache.hadoop.net.NetworkTopologyWithNodeGroup;
import org.apache.hadoop.net.Node;

/** One of Hadoop's placement policies on idle, empty DataNodes. */
public final class PlacementCluster {
  private static final long BLOCK_SIZE = 128L << 20;
  private static final long CAPACITY = 1L << 50;

  public final Map<String, DatanodeDescriptor> hosts = new LinkedHashMap<>();
  private final BlockStoragePolicySuite storagePolicies = BlockStoragePolicySuite.createDefaultSuite();
  private final NetworkTopology topology;
  private final BlockPlacementPolicy policy;

  /** `name` is the end of the class's name, such as `Default`. */
  public PlacementCluster(String name) throws ReflectiveOperationException {
    Configuration conf = new HdfsConfiguration();
    topology =
        name.equals("WithNodeGroup")
            ? new NetworkTopologyWithNodeGroup()
            : DFSNetworkTopology.getInstance(conf);
    Class<?> type = Class.forName(BlockPlacementPolicy.class.getName() + name);
    policy = (BlockPlacementPolicy) type.getDeclaredConstructor().newInstance();
    policy.initialize(conf, new Idle(), topology, new Host2NodesMap());
  }

  public void add(String name, String location, String upgradeDomain, String... storageTypes) {
    DatanodeDescriptor host = new DatanodeDescriptor(new DatanodeID(name, name, name, 1, 2, 3, 4), location);
    host.setUpgradeDomain(upgradeDomain);
    List<StorageReport> reports = new ArrayList<>();
    for (String type : storageTypes) {
      DatanodeStorage storage =
          new DatanodeStorage(name + type, DatanodeStorage.State.NORMAL, StorageType.valueOf(type));
      host.updateStorage(storage);
      reports.add(new StorageReport(storage, false, CAPACITY, 0, CAPACITY, 0, 0));
    }
    host.updateHeartbeat(reports.toArray(StorageReport.EMPTY_ARRAY), 0, 0, 0, 0, null);
    topology.add(host);
    hosts.put(name, host);
  }

  public void retire(String name) {
    hosts.get(name).setDecommissioned();
    topology.decommissionNode(hosts.get(name));
  }

  public BlockStoragePolicy storagePolicy(String name) {
    return storagePolicies.getPolicy(name);
  }

  /** New replicas for a block that should have `replicas` in all. */
  public DatanodeStorageInfo[] choose(
      int replicas, Node writer, List<String> existing, List<String> excluded, BlockStoragePolicy storage) {
    List<DatanodeStorageInfo> held = new ArrayList<>();
    for (String name : existing) held.add(hosts.get(name).getStorageInfos()[0]);
    HashSet<Node> avoided = new HashSet<>();
    for (String name : excluded) avoided.add(hosts.get(name));
    return policy.chooseTarget(
        "/file", replicas - held.size(), writer, held, false, avoided, BLOCK_SIZE, storage, null);
  }

  public BlockPlacementStatus verify(String[] names, int replication) {
    return policy.verifyBlockPlacement(
        Arrays.stream(names).map(hosts::get).toArray(DatanodeInfo[]::new), replication);
  }

  private final class Idle implements FSClusterStats {
    public int getTotalLoad() {
      return 0;
    }

    public boolean isAvoidingStaleDataNodesForWrite() {
      return false;
    }

    public int getNumDatanodesInService() {
      return hosts.size();
    }

    public double getInServiceXceiverAverage() {
      return 0;
    }

    public double getInServiceXceiverAverageForVolume() {
      return 0;
    }

    public Map<StorageType, StorageTypeStats> getStorageTypeStats() {
      return Map.of();
    }
  }
}
