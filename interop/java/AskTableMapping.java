import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.TableMapping;

/** Prints the location that TableMapping gives each host. Arguments: the table, then the hosts. */
public final class AskTableMapping {
  public static void main(String[] args) {
    Configuration conf = new Configuration(false);
    conf.set("net.topology.table.file.name", args[0]);
    TableMapping mapping = new TableMapping();
    mapping.setConf(conf);
    mapping.resolve(Arrays.asList(args).subList(1, args.length)).forEach(System.out::println);
  }
}
