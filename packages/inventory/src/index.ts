export * from "./hadoop-script";
