import { TopoError } from "@topo/core";

/** What topo asks of Kafka, and the ACL operation that each needs. */
const OPERATIONS = {
  "describe the cluster": "Describe",
  "describe the topics": "Describe",
  "describe the settings": "DescribeConfigs",
  "change the throttles": "AlterConfigs",
  "start a reassignment": "Alter",
  "cancel a reassignment": "Alter",
  "move a replica between disks": "Alter",
  "elect the preferred leaders": "Alter",
} as const;

export type Action = keyof typeof OPERATIONS;

/** An action, and what it is done to: `the cluster`, or `topic orders`. */
export type Right = readonly [action: Action, resource: string];

export const CLUSTER = "the cluster";

/** Kafka's own words are left out, as they are a dump of the request. */
export function notAllowed(...rights: Right[]): TopoError {
  const sentences = rights.map(
    ([action, resource]) =>
      `The account may not ${action}. Give it the ${OPERATIONS[action]} ACL on ${resource}.`,
  );
  return new TopoError("not-allowed", sentences.join(" "));
}

const BITS = { Alter: 7, Describe: 8, DescribeConfigs: 10, AlterConfigs: 11 };
const NOT_TOLD = -(2 ** 31);

/** `granted` is Kafka's set of authorized operations, one bit each. */
export const lacks = (granted: number, action: Action): boolean =>
  granted !== NOT_TOLD && (granted & (1 << BITS[OPERATIONS[action]])) === 0;
