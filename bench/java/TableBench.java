import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.TableMapping;

/** Times TableMapping. Each argument is a table; beside it, NAME.queries holds the look-ups. */
public final class TableBench {
  public static void main(String[] tables) throws Exception {
    for (String table : tables) {
      Configuration conf = new Configuration(false);
      conf.set("net.topology.table.file.name", table);
      List<String> queries = Files.readAllLines(Path.of(table + ".queries"));

      // It reads its file at the first look-up.
      Timing.report("load " + table, () -> {
        Timing.sink += open(conf).resolve(queries.subList(0, 1)).size();
        return 1;
      });

      if (table.endsWith("IPv4-10000")) {
        Timing.report("load, then look up each once " + table, () -> {
          Timing.sink += open(conf).resolve(queries).size();
          return 1;
        });
      }

      TableMapping mapping = open(conf);
      if (mapping.resolve(queries).contains("/default-rack")) throw new AssertionError(table);
      Timing.report("look-up " + table, () -> {
        Timing.sink += mapping.resolve(queries).size();
        return queries.size();
      });
    }
  }

  private static TableMapping open(Configuration conf) {
    TableMapping mapping = new TableMapping();
    mapping.setConf(conf);
    return mapping;
  }
}
