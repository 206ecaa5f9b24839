import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/**
 * Runs one broker for each properties file given, until standard input ends. A line of input is
 * "start FILE" or "stop FILE".
 */
public class KafkaBrokers {
  private static final PrintStream OUT = System.out;
  private static final String CLUSTER = "--cluster-id=" + Uuid.randomUuid();
  private static final Map<String, KafkaRaftServer> SERVERS = new HashMap<>();

  public static void main(String[] files) {
    try {
      for (String file : files) start(file);
      OUT.println("ready " + KafkaTools.serve());
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        String[] words = line.split(" ", 2);
        if (words[0].equals("start")) start(words[1]);
        else SERVERS.remove(words[1]).shutdown();
      }
    } catch (Throwable failure) {
      failure.printStackTrace(OUT);
    }
    // The brokers' threads would keep the JVM alive.
    Runtime.getRuntime().halt(0);
  }

  private static void start(String file) throws Exception {
    String[] format = {"format", CLUSTER, "--ignore-formatted", "--config", file};
    StorageTool.execute(format, new PrintStream(PrintStream.nullOutputStream()));
    Properties properties = new Properties();
    properties.load(new FileReader(file));
    KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(properties), Time.SYSTEM);
    server.startup();
    SERVERS.put(file, server);
  }
}
