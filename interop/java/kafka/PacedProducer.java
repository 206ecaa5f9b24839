import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Writes to partition 0 of each TOPIC=RATE, in bytes a second, until its input ends. Every record
 * has the same key, and a timestamp from a clock that jumps about by years.
 */
public class PacedProducer {
  private static final int RECORD = 5000;

  public static void main(String[] args) throws Exception {
    // Large batches keep the pace even while a broker answers slowly.
    Map<String, Object> settings =
        Map.of("bootstrap.servers", args[0], "acks", "1", "batch.size", 500_000);
    var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    for (int at = 1; at < args.length; at++) {
      String[] words = args[at].split("=");
      producer.send(recordFor(words[0], 0)).get();
      new Thread(() -> write(producer, words[0], Long.parseLong(words[1]))).start();
    }
    System.out.println("writing");
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }

  private static ProducerRecord<byte[], byte[]> recordFor(String topic, long number) {
    long time = System.currentTimeMillis() - number % 7 * 31_000_000_000L;
    return new ProducerRecord<>(topic, 0, time, new byte[1], new byte[RECORD]);
  }

  private static void write(KafkaProducer<byte[], byte[]> producer, String topic, long rate) {
    long start = System.nanoTime();
    for (long sent = 0; ; sent++) {
      long due = start + (long) (1e9 * sent * RECORD / rate);
      while (System.nanoTime() < due) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      producer.send(recordFor(topic, sent));
    }
  }
}
