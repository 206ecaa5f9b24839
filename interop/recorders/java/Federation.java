import org.apache.hadoop.hdfs.server.federation.router.Router;
import org.apache.hadoop.hdfs.server.namenode.NameNode;

/** Two name services on the same DataNodes behind a Router; then the second NameNode stops. */
final class Federation extends Recorder {
  private static final String[] URIS = {"hdfs://nn.test:8020", "hdfs://nn.test:8021"};
  private static final String ROUTER =
      "-Ddfs.nameservices= -Ddfs.namenode.http-address=nn.test:50071 -fs hdfs://nn.test:8888 ";
  private static final String FSCK = "fsck " + ROUTER + "/ -files -blocks -racks";

  @Override
  void record() throws Exception {
    start("ns0");
    NameNode second = start("ns1");
    startDataNodes(URIS);
    write(URIS[0], "/data/kept", 2048, 12, 21, 22).close();
    write(URIS[1], "/logs/pair", 1000, 13, 32).close();
    Router router = new Router();
    router.init(settings("dfs.nameservice.id", "ns0"));
    router.start();
    waitFor(() -> hdfs(FSCK).split("is HEALTHY").length == 3);
    save("whole.txt", hdfs(FSCK));
    save("one-path.txt", hdfs(FSCK.replace(" / ", " /data ")));
    save("report.txt", hdfs("dfsadmin " + ROUTER + "-report"));

    second.stop();
    save("cannot-query.txt", hdfs(FSCK));
    waitFor(() -> !hdfs(FSCK).contains("ns1"));
    save("skipped.txt", hdfs(FSCK));
  }

  private static NameNode start(String service) throws Exception {
    String folder = java.nio.file.Path.of(service).toAbsolutePath().toString();
    org.apache.hadoop.hdfs.server.common.HdfsServerConstants.StartupOption.FORMAT.setClusterId("CID-topo");
    return startNameNode(settings("dfs.nameservice.id", service, "dfs.namenode.name.dir", folder));
  }
}
