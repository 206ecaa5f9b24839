import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/**
 * Runs one broker for each properties file given, until standard input ends. A line of input is the
 * index of a broker to stop.
 */
public class KafkaBrokers {
  public static void main(String[] files) {
    try {
      List<KafkaRaftServer> servers = start(files);
      System.out.println("ready");
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        servers.get(Integer.parseInt(line)).shutdown();
      }
    } catch (Throwable failure) {
      failure.printStackTrace();
    }
    // The brokers' threads would keep the JVM alive.
    Runtime.getRuntime().halt(0);
  }

  private static List<KafkaRaftServer> start(String[] files) throws Exception {
    String cluster = "--cluster-id=" + Uuid.randomUuid();
    List<KafkaRaftServer> servers = new ArrayList<>();
    for (String file : files) {
      StorageTool.execute(new String[] {"format", cluster, "--config", file}, System.out);
      Properties properties = new Properties();
      properties.load(new FileReader(file));
      KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(properties), Time.SYSTEM);
      server.startup();
      servers.add(server);
    }
    return servers;
  }
}
