import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/** ReadConfiguration KEY,KEY FOLDER…: prints a line of values for each configuration folder. */
final class ReadConfiguration {
  public static void main(String[] args) throws Exception {
    for (int i = 1; i < args.length; i++) {
      // A daemon finds its files on the class path, and so does this.
      URL[] folder = {new File(args[i]).toURI().toURL()};
      ClassLoader loader = new URLClassLoader(folder, ReadConfiguration.class.getClassLoader());
      StringBuilder line = new StringBuilder();
      for (String key : args[0].split(",")) line.append(valueOf(loader, key)).append(' ');
      System.out.println(line.toString().trim());
    }
  }

  private static String valueOf(ClassLoader loader, String key) {
    // A new one each time: after a failed load, it would answer from the half that it had read.
    Configuration conf = new HdfsConfiguration();
    conf.setClassLoader(loader);
    try {
      String value = conf.get(key);
      return value == null ? "unset" : "=" + URLEncoder.encode(value, StandardCharsets.UTF_8);
    } catch (RuntimeException e) {
      return "error";
    }
  }
}
