import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.tools.DFSAdmin;
import org.apache.hadoop.hdfs.tools.DFSck;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.ToolRunner;

/** An HDFS in this JVM, by the calls that every release from 2.7 has. DataNode 11 is 127.0.0.11. */
abstract class Recorder {
  static final int[] DATA_NODES = {11, 12, 13, 21, 22, 31, 32};
  static final int PORT = 9866;

  final Map<Integer, DataNode> dataNodes = new TreeMap<>();

  abstract void record() throws Exception;

  public static void main(String[] args) {
    try {
      DefaultMetricsSystem.setMiniClusterMode(true);
      ((Recorder) Class.forName(args[0]).getDeclaredConstructor().newInstance()).record();
      Runtime.getRuntime().halt(0);
    } catch (Throwable error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  /** The settings of the configuration files, with these keys and values on top. */
  static Configuration settings(String... pairs) {
    Configuration conf = new HdfsConfiguration();
    for (int at = 0; at < pairs.length; at += 2) conf.set(pairs[at], pairs[at + 1]);
    return conf;
  }

  static NameNode startNameNode(Configuration conf) throws IOException {
    NameNode.format(new Configuration(conf));
    return NameNode.createNameNode(new String[0], conf);
  }

  void startDataNodes(String... uris) throws Exception {
    for (int id : DATA_NODES) {
      String address = "127.0.0." + id;
      Configuration conf =
          settings(
              BoundSocketFactory.ADDRESS_KEY, address,
              "dfs.datanode.hostname", "dn" + id + ".test",
              "dfs.datanode.address", address + ":" + PORT,
              "dfs.datanode.ipc.address", address + ":0",
              "dfs.datanode.http.address", address + ":0",
              "dfs.datanode.data.dir", Path.of("data", address).toAbsolutePath().toString());
      dataNodes.put(id, DataNode.createDataNode(new String[0], conf));
    }
    for (String uri : uris) {
      waitFor(
          () ->
              Arrays.stream(fileSystem(uri).getDataNodeStats()).filter(n -> n.getCapacity() > 0).count()
                  == DATA_NODES.length);
    }
  }

  static DistributedFileSystem fileSystem(String uri) throws IOException {
    return (DistributedFileSystem) FileSystem.newInstance(URI.create(uri), settings());
  }

  /** Writes blocks of 1 KiB to these DataNodes, and leaves the file open. */
  static FSDataOutputStream write(String uri, String path, int bytes, int... ids) throws IOException {
    InetSocketAddress[] favored =
        Arrays.stream(ids)
            .mapToObj(id -> new InetSocketAddress("127.0.0." + id, PORT))
            .toArray(InetSocketAddress[]::new);
    var file = new org.apache.hadoop.fs.Path(path);
    FSDataOutputStream out =
        fileSystem(uri)
            .create(file, FsPermission.getFileDefault(), true, 4096, (short) ids.length, 1024, null, favored);
    out.write(new byte[bytes]);
    out.hflush();
    return out;
  }

  /** The standard output of `hdfs fsck …` or `hdfs dfsadmin …`. */
  static String hdfs(String command) throws Exception {
    String[] words = command.split(" ");
    PrintStream out = System.out;
    var printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      Configuration conf = settings();
      var tool = words[0].equals("fsck") ? new DFSck(conf) : new DFSAdmin(conf);
      ToolRunner.run(conf, tool, Arrays.copyOfRange(words, 1, words.length));
    } finally {
      System.setOut(out);
    }
    return printed.toString(UTF_8);
  }

  static void save(String name, String text) throws IOException {
    Files.writeString(Path.of(System.getProperty("topo.out"), name), text);
  }

  static void waitFor(Callable<Boolean> condition) throws Exception {
    for (int tries = 0; !condition.call(); tries++) {
      if (tries == 300) throw new IllegalStateException("Waited in vain");
      Thread.sleep(300);
    }
  }
}
