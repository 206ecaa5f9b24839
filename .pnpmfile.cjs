// The Kafka client and two of its parts ask for a newer Node than topo does. topo bundles only the
// connection and the requests, which run on Node 20.19, as the tests against real brokers show.
const KAFKA_CLIENT = [
  "@platformatic/kafka",
  "@platformatic/dynamic-buffer",
  "@platformatic/wasm-utils",
];

function readPackage(manifest) {
  if (KAFKA_CLIENT.includes(manifest.name)) manifest.engines = { node: ">=20.19" };
  return manifest;
}

module.exports = { hooks: { readPackage } };
