// What a cluster's `hdfs` executable runs: `command.mjs SOCKET ARGS…`.
import { request } from "./request.mjs";

const [socketPath, ...args] = process.argv.slice(2);
const { status, stdout, stderr } = await request(socketPath, { action: "run", args });
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = status;
