// The requests that the client library lacks, in its own terms.
import { createAPI, describeQuorumV2, type Reader, Writer } from "@platformatic/kafka";

const PREFERRED = 0;

/** ElectLeaders, version 2. */
export const electLeadersV2 = createAPI<
  [topics: { name: string; partitions: number[] }[], timeout: number],
  ReturnType<typeof readElections>
>(
  43,
  2,
  (topics: { name: string; partitions: number[] }[], timeout: number) =>
    Writer.create()
      .appendInt8(PREFERRED)
      .appendArray(topics, (topic, { name, partitions }) =>
        topic
          .appendString(name)
          .appendArray(partitions, (list, id) => list.appendInt32(id), true, false),
      )
      .appendInt32(timeout)
      .appendTaggedFields(),
  (_id, _key, _version, reader) => readElections(reader),
);

function readElections(reader: Reader) {
  const whole = { throttleTimeMs: reader.readInt32(), errorCode: reader.readInt16() };
  const topics = reader.readArray(() => ({
    name: reader.readString(),
    partitions: reader.readArray(() => ({
      partition: reader.readInt32(),
      errorCode: reader.readInt16(),
      errorMessage: reader.readNullableString(),
    })),
  }));
  return { ...whole, topics };
}

/** DescribeQuorum, version 1, which is the newest that Kafka 3.3 to 3.8 know. */
export const describeQuorumV1 = createAPI<
  Parameters<typeof describeQuorumV2.createRequest>,
  ReturnType<typeof readQuorum>
>(55, 1, describeQuorumV2.createRequest, (_id, _key, _version, reader) => readQuorum(reader));

function readQuorum(reader: Reader) {
  const readReplica = () => ({
    replicaId: reader.readInt32(),
    logEndOffset: reader.readInt64(),
    lastFetchTimestamp: reader.readInt64(),
    lastCaughtUpTimestamp: reader.readInt64(),
  });
  const readPartition = () => ({
    partitionIndex: reader.readInt32(),
    errorCode: reader.readInt16(),
    leaderId: reader.readInt32(),
    leaderEpoch: reader.readInt32(),
    highWatermark: reader.readInt64(),
    currentVoters: reader.readArray(readReplica),
    observers: reader.readArray(readReplica),
  });
  return {
    errorCode: reader.readInt16(),
    topics: reader.readArray(() => ({
      topicName: reader.readString(),
      partitions: reader.readArray(readPartition),
    })),
  };
}

const BROKERS = 1;

/** DescribeCluster, version 2, with which Kafka 4.0 and later list fenced brokers too. */
export const describeClusterV2 = createAPI<[], ReturnType<typeof readCluster>>(
  60,
  2,
  () =>
    Writer.create()
      .appendBoolean(false)
      .appendInt8(BROKERS)
      .appendBoolean(true)
      .appendTaggedFields(),
  (_id, _key, _version, reader) => readCluster(reader),
);

function readCluster(reader: Reader) {
  return {
    throttleTimeMs: reader.readInt32(),
    errorCode: reader.readInt16(),
    errorMessage: reader.readNullableString(),
    endpointType: reader.readInt8(),
    clusterId: reader.readString(),
    controllerId: reader.readInt32(),
    brokers: reader.readArray(() => ({
      id: reader.readInt32(),
      host: reader.readString(),
      port: reader.readInt32(),
      rack: reader.readNullableString(),
      isFenced: reader.readBoolean(),
    })),
  };
}
