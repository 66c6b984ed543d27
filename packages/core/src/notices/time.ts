/** Of rows in time. */
export const TIME_NOTICES = {
  "series-in-file-order": "Undated rows were taken as a series",
  "subject-levels": "Each subject's own level was accounted for",
  "date-levels": "What all subjects share on a date was accounted for",
  "fixed-within-subjects": "A column never changes within a subject",
  trend: "A trend was accounted for",
  "daily-pattern": "A pattern over the day was accounted for",
  "weekly-pattern": "A weekly pattern was accounted for",
  "monthly-pattern": "A pattern over the month was accounted for",
  "yearly-pattern": "A yearly pattern was accounted for",
  "uneven-steps": "The time between rows varies, and was accounted for",
  memory: "What earlier rows foretell was accounted for",
  levels: "Series that follow a walk were compared with it in levels",
  volatility: "Calm and wild spells were evened out",
  autocorrelated: "Some memory could not be accounted for",
  lags: "How far back the search looked",
  "deeper-leads": "There are leads beyond the lags that were asked for",
} as const;
