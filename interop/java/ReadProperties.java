import java.util.Base64;
import java.util.Properties;
import java.nio.charset.StandardCharsets;

/** Prints each property of standard input as Java reads it: `key value`, in Base64 of UTF-8. */
public final class ReadProperties {
  public static void main(String[] args) throws Exception {
    Properties properties = new Properties();
    properties.load(System.in);
    properties.forEach((key, value) -> {
      byte[] pair = (key + " " + value).getBytes(StandardCharsets.UTF_8);
      System.out.println(Base64.getEncoder().encodeToString(pair));
    });
  }
}
