/** Gives hosts their locations. */
export interface Resolver {
  /** One normalised location for each name, in order; `undefined` if unknown. A failure throws. */
  resolve(names: readonly string[]): Promise<(string | undefined)[]>;
  /** Where unknown hosts belong, when the source can tell. `withFallback` applies it. */
  readonly fallback?: string | undefined;
  /** Drops what is remembered about these names, or about all, and reads the source again. */
  reload?(names?: readonly string[]): Promise<void>;
}

export type ReloadableResolver = Resolver & Required<Pick<Resolver, "reload">>;
