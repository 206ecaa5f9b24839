import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Writes numbered records with acks=all to the given topics until a line of input arrives. It then
 * reads them all back, and prints how many were acknowledged, refused and lost.
 */
public class SteadyProducer {
  public static void main(String[] args) throws Exception {
    List<String> topics = List.of(args).subList(1, args.length);
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    AtomicInteger refused = new AtomicInteger();
    Map<String, Object> settings = Map.of("bootstrap.servers", args[0], "acks", "all");
    try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (int number = 0; System.in.available() == 0; number++) {
        String key = String.valueOf(number);
        producer.send(
            new ProducerRecord<>(topics.get(number % topics.size()), key, "x".repeat(1000)),
            (written, failure) -> {
              if (failure == null) acknowledged.add(key);
              else refused.incrementAndGet();
            });
        if (number < 2000) continue;
        // The first records give the moves something to copy; the rest come slowly.
        if (number == 2000) {
          producer.flush();
          System.out.println("writing");
        }
        Thread.sleep(25);
      }
    }
    Set<String> lost = new HashSet<>(acknowledged);
    lost.removeAll(keysIn(args[0], topics));
    System.out.printf(
        "{\"acknowledged\":%d,\"refused\":%d,\"lost\":%d}%n",
        acknowledged.size(), refused.get(), lost.size());
  }

  private static Set<String> keysIn(String server, List<String> topics) {
    Set<String> keys = new HashSet<>();
    Map<String, Object> settings = Map.of("bootstrap.servers", server);
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      List<TopicPartition> partitions =
          topics.stream()
              .flatMap(topic -> consumer.partitionsFor(topic).stream())
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        consumer.poll(Duration.ofMillis(200)).forEach(record -> keys.add(record.key()));
      }
    }
    return keys;
  }
}
