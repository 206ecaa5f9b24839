/** Kafka's own name for a partition, such as `orders-3`. Its log directory is called so too. */
export const partitionName = (topic: string, partition: number | string) => `${topic}-${partition}`;
