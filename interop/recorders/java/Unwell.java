import static java.util.stream.Collectors.joining;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.util.VersionInfo;

/** One NameNode: first well, then with open files, a dead DataNode and a decommissioning one. */
final class Unwell extends Recorder {
  private static final String URI = "hdfs://nn.test:8020";
  private static final String FSCK = "fsck / -files -blocks ";

  private final String release = VersionInfo.getVersion();

  @Override
  void record() throws Exception {
    startNameNode(settings());
    startDataNodes(URI);
    write(URI, "/data/kept", 2048, 12, 21, 22).close();
    write(URI, "/data/short", 1000, 11, 13, 32).close();
    write(URI, "/data/lost", 1000, 11).close();
    write(URI, "/data/leaving", 1000, 31).close();
    write(URI, "/data/both", 1000, 11, 31).close();
    waitFor(() -> !hdfs(FSCK).contains("Under replicated"));
    save("well.txt", hdfs(FSCK + "-racks"));

    write(URI, "/logs/long", 2500, 12, 13, 22);
    // Its only block is open, and fsck meets it before any complete block on these hosts.
    write(URI, "/apps/first", 10, 13, 21);
    save("open-unlisted.txt", hdfs(FSCK + "-racks"));
    save("open.txt", hdfs(FSCK + "-racks -openforwrite"));

    write(URI, "/logs/abandoned", 10, 11, 32);
    // The writer dies with its host, so nobody tells the NameNode that the pipeline has changed.
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().contains("/logs/abandoned")) thread.suspend();
    }
    Files.writeString(Path.of("exclude"), "127.0.0.31\n");
    hdfs("dfsadmin -refreshNodes");
    dataNodes.remove(11).shutdown();
    waitFor(() -> !hdfs("fsck /data -files -blocks -racks").contains("127.0.0.11:"));
    recordUnwell();
    if (release.startsWith("3.5")) recordCommittedGroup();
  }

  private void recordUnwell() throws Exception {
    save("unwell.txt", hdfs(FSCK + "-racks -openforwrite"));
    save("unwell-locations.txt", hdfs(FSCK + "-locations -openforwrite -storagepolicies"));
    if (!release.startsWith("2.7")) {
      String details = "-racks -openforwrite -replicaDetails -maintenance -upgradedomains";
      save("unwell-details.txt", hdfs(FSCK + details));
    }
    save("report.txt", hdfs("dfsadmin -report"));
    try (var files = Files.walk(Path.of("data"))) {
      var replicas = files.filter(file -> file.getFileName().toString().matches("blk_\\d+"));
      save(
          "disks.txt",
          replicas.map(f -> f.getName(1) + " " + f.getFileName() + "\n").sorted().collect(joining()));
    }
  }

  /** A group stays committed until its DataNodes have reported it, so their reports are held up. */
  private void recordCommittedGroup() throws Exception {
    fileSystem(URI).mkdirs(new org.apache.hadoop.fs.Path("/ec"));
    for (String command : new String[] {"-enablePolicy", "-setPolicy -path /ec"}) {
      var admin = Class.forName("org.apache.hadoop.hdfs.tools.ECAdmin");
      ToolRunner.run(
          (Tool) admin.getConstructor(org.apache.hadoop.conf.Configuration.class).newInstance(settings()),
          (command + " -policy XOR-2-1-1024k").split(" "));
    }
    Method holdReports = DataNode.class.getDeclaredMethod("setIBRDisabledForTest", boolean.class);
    holdReports.setAccessible(true);
    for (DataNode node : dataNodes.values()) holdReports.invoke(node, true);
    var out = fileSystem(URI).create(new org.apache.hadoop.fs.Path("/ec/log"), true, 4096, (short) 1, 1 << 20);
    out.write(new byte[3 << 20]);
    String command = "fsck /ec -files -blocks -racks -openforwrite";
    save("committed-unreported.txt", hdfs(command));
  }
}
