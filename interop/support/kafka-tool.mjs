// Stands where Kafka's bin/kafka-*.sh would: node kafka-tool.mjs PORT CLASS ARGUMENT…
// The real tool runs in the brokers' JVM; see KafkaTools.java.
const [port, ...words] = process.argv.slice(2);
const answer = await fetch(`http://127.0.0.1:${port}/`, { method: "POST", body: words.join("\n") });
const [status, stdout, stderr] = (await answer.text()).split("\0");
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = Number(status);
