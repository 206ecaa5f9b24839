import type { Resolver } from "../resolver";

/**
 * Asks each resolver about the names that those before it do not know. A failure ends the
 * look-up: going on could put a host where only a less trusted source has it.
 */
export function chain(resolvers: readonly Resolver[]): Resolver {
  return {
    async resolve(names) {
      const locations: (string | undefined)[] = names.map(() => undefined);
      for (const resolver of resolvers) {
        const open = [...names.keys()].filter((index) => locations[index] === undefined);
        if (open.length === 0) break;
        const answers = await resolver.resolve(open.map((index) => names[index]!));
        for (const [position, index] of open.entries()) locations[index] = answers[position];
      }
      return locations;
    },
    get fallback() {
      return resolvers.find((resolver) => resolver.fallback !== undefined)?.fallback;
    },
    async reload(names) {
      await Promise.all(resolvers.map((resolver) => resolver.reload?.(names)));
    },
  };
}
