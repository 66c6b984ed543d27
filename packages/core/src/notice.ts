/** Something that was changed, set aside or is doubtful. */
export interface Notice {
  /** Stable and kebab-case, for programs. */
  code: string;
  message: string;
  columns: string[];
}
