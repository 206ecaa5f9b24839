export const REGION_LABEL = "topology.kubernetes.io/region";
export const ZONE_LABEL = "topology.kubernetes.io/zone";

/** Rook's labels for the levels below a zone, widest first. Kubernetes itself has none. */
export const ROOK_LABELS = ["datacenter", "room", "pod", "pdu", "row", "rack"].map(
  (level) => `topology.rook.io/${level}`,
);
