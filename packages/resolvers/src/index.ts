export {
  type Configuration,
  type ConfigurationOptions,
  readConfiguration,
} from "./conf/configuration";
export {
  type ConfiguredOptions,
  type ConfiguredResolver,
  configuredResolver,
  type HadoopDifference,
} from "./conf/configured-resolver";
export { configuredMapping, type Mapping } from "./conf/mapping";
export { configuredServices, type ServiceAddress } from "./conf/services";
export type { Setting } from "./conf/variables";
export { createDns, type Dns, type DnsOptions } from "./dns/dns";
export { formatEndpoint } from "./dns/endpoint";
export { type LookupOptions, lookUpAddresses } from "./dns/lookup";
export { type ExpandOptions, expandService, type Server } from "./dns/nameservice";
export { type TemplateOptions, templateResolver } from "./dns/template-resolver";
export { type TxtOptions, txtResolver } from "./dns/txt-resolver";
export { type Probe, type ProbeOptions, probeResolver } from "./probe";
export type { ReloadableResolver, Resolver } from "./resolver";
export { hostDependencies } from "./script/dependency-script";
export type { RunOptions } from "./script/run-script";
export { type ScriptOptions, scriptResolver } from "./script/script-resolver";
export { followTable, type TopologyChange } from "./table/follow-table";
export { hadoopTableMapping } from "./table/hadoop-table";
export { type InventoryResolver, inventoryResolver } from "./table/inventory-resolver";
export { openTable, type TableOptions, type TableResolver } from "./table/table-resolver";
export { byAddress } from "./wrappers/by-address";
export { type CacheOptions, withCache } from "./wrappers/cache";
export { chain } from "./wrappers/chain";
export {
  DEFAULT_RACK,
  type FallbackOptions,
  type TotalResolver,
  withFallback,
} from "./wrappers/fallback";
