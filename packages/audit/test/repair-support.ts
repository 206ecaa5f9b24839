/** The listing as a release with `fsck -replicate` prints it. */
export const withReplicate = (listing) =>
  listing.replace("The filesystem under", " Blocks queued for replication:\t0\n$&");
