import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.apache.kafka.common.utils.internals.Exit;

/**
 * Runs Kafka's own command-line tools in this JVM, one at a time, since starting a JVM for each
 * takes seconds. A request is the tool's class and its arguments, one a line. The answer is its exit
 * status, standard output and standard error, separated by NUL.
 */
class KafkaTools {
  /** Returns the port, on loopback. */
  static int serve() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", KafkaTools::answer);
    server.start();
    return server.getAddress().getPort();
  }

  private static void answer(HttpExchange exchange) throws IOException {
    String[] words = new String(exchange.getRequestBody().readAllBytes(), UTF_8).split("\n");
    PrintStream ownOut = System.out;
    PrintStream ownErr = System.err;
    String answer = run(words[0], Arrays.copyOfRange(words, 1, words.length));
    System.setOut(ownOut);
    System.setErr(ownErr);
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(answer.getBytes(UTF_8));
    exchange.close();
  }

  private static String run(String tool, String[] args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true));
    System.setErr(new PrintStream(err, true));
    // Some tools catch what is thrown here and exit again, so the first exit is the one that counts.
    CompletableFuture<String> answer = new CompletableFuture<>();
    IntConsumer exit = status -> answer.complete(status + "\0" + out + "\0" + err);
    Exit.setExitProcedure(
        (status, message) -> {
          exit.accept(status);
          throw new Error("The tool has exited");
        });
    try {
      Class.forName("org.apache.kafka.tools." + tool)
          .getMethod("main", String[].class)
          .invoke(null, (Object) args);
      exit.accept(0);
    } catch (ReflectiveOperationException failure) {
      failure.printStackTrace();
      exit.accept(1);
    }
    return answer.join();
  }
}
