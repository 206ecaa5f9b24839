import org.apache.hadoop.fs.Path;

/** A listing of some megabytes. Snapshots make it quickly: fsck lists each block once in each. */
final class Large extends Recorder {
  private static final String URI = "hdfs://nn.test:8020";

  @Override
  void record() throws Exception {
    startNameNode(settings());
    startDataNodes(URI);
    var fs = fileSystem(URI);
    for (int file = 0; file < 100; file++) {
      short replication = (short) (file % 50 == 0 ? 1 : 3);
      try (var out = fs.create(new Path("/data/part-" + file), true, 4096, replication, 1024)) {
        out.write(new byte[5 * 1024]);
      }
    }
    fs.allowSnapshot(new Path("/data"));
    for (int day = 1; day < 64; day++) fs.createSnapshot(new Path("/data"), "day-" + day);
    waitFor(() -> !hdfs("fsck / -files").contains("Under replicated"));
    save("large.txt", hdfs("fsck / -files -blocks -racks -includeSnapshots"));
  }
}
