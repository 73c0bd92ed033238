export const BUILT_IN_CLIENTS = ['sdk', 'sdk-v2', 'registry'] as const;
export type BuiltInName = (typeof BUILT_IN_CLIENTS)[number];
