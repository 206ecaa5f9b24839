import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.net.NetUtils;

/** A file of zeros to write; `writeFile` in hdfs-cluster.mjs describes the fields. */
final class NewFile {
  String path;
  long bytes;
  Short replication;
  Long blockSize;
  String erasureCoding;
  String writer;
  String[] favored;
  boolean leaveOpen;

  void write() throws IOException {
    HdfsConfiguration conf = new HdfsConfiguration();
    if (writer != null) conf.set(BoundSocketFactory.ADDRESS_KEY, writer);
    var fs = (DistributedFileSystem) FileSystem.get(conf);
    FSDataOutputStream out = create(fs);
    byte[] zeros = new byte[65536];
    for (long left = bytes; left > 0; left -= zeros.length) {
      out.write(zeros, 0, (int) Math.min(left, zeros.length));
    }
    if (leaveOpen) {
      out.hflush();
    } else {
      out.close();
      fs.close();
    }
  }

  private FSDataOutputStream create(DistributedFileSystem fs) throws IOException {
    var file = fs.createFile(new Path(path)).recursive();
    if (replication != null) file.replication(replication);
    if (blockSize != null) file.blockSize(blockSize);
    if (favored != null) {
      file.favoredNodes(
          Arrays.stream(favored).map(NetUtils::createSocketAddr).toArray(InetSocketAddress[]::new));
    }
    if (erasureCoding != null) {
      fs.enableErasureCodingPolicy(erasureCoding);
      file.ecPolicyName(erasureCoding);
    }
    return file.build();
  }
}
