/** Each entry has both languages, so one that lacks its Vietnamese does not compile. */
export type Wording = Record<string, readonly [english: string, vietnamese: string]>;
