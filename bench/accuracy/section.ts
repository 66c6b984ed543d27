/** A part of the accuracy benchmark. It prints its own tables. `data` is the folder of public suites, if given. */
export type Section = (options: { data: string | undefined }) => Promise<void>;
