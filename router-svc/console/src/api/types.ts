// The parts of the API's answers that the console reads. `shared/api/src` defines and documents them.

export type Language = "en" | "vi";
export type Values = Record<string, unknown>;
export type Role = "read" | "submit" | "admin";
export type Identity = { name: string; role: Role; titles: string[] | null; has_token: boolean };
export type Info = { version: string; max_upload_bytes: number; trace_url: string | null };
export type Paged<Item> = { total: number; items: Item[] };

export type FileRole = {
  name: string;
  description: string;
  flag: string | null;
  many: boolean;
  folders: boolean;
  endings: string[];
  question: string | null;
  fields: string[];
  folder_names?: string[];
};
export type Input = { name: string; description: string; flag_value: string | null; many: boolean; lookup?: boolean };
export type Setting = { description?: string; default?: unknown; type?: string | string[]; enum?: unknown[] };
export type Metric = { name: string; labels: Partial<Record<Language, string>>; format: string; takes_limit: boolean };
export type Revision = { role: string; question: string };
export type Pack = {
  name: string;
  description: string;
  files: FileRole[];
  inputs: Input[];
  inspects: boolean;
  watching: { metrics: Metric[]; revision: Revision | null };
  settings_schema: { properties?: Record<string, Setting> } | null;
};

export type BlobRef = { hash: string; size: number };
export type InputFile = { role: string; name: string; blob: BlobRef };
export type Choices = { map: Record<string, string>; inputs: Values; settings: Values };
export type RunRequest = Partial<Choices> & {
  query: string;
  title?: string | null;
  pack?: string | null;
  language?: Language | null;
  files?: InputFile[];
  batch?: string | null;
};
export type Failure = { cause: string; message: string };
export type StepPhase =
  | "waiting"
  | "queued"
  | "running"
  | "backing-off"
  | "needs-input"
  | "succeeded"
  | "failed"
  | "skipped";
export type Step = {
  skill: string;
  status: StepPhase;
  failed_attempts: number;
  cached: boolean;
  error?: Failure;
  progress?: { stage: string; done: number; total: number };
};
export type Run = {
  run_id: string;
  status: "running" | "needs-input" | "finished" | "failed" | "cancelled";
  ok: boolean;
  verdict: string | null;
  error: Failure | null;
  title: string | null;
  query: string;
  batch: string | null;
  decision: { pack: string; reasoning: string[] };
  degradation: { limitations: string[] };
  steps: Step[];
  files: string[];
  missing_inputs: string[];
  created_at: number;
  ended_at: number | null;
  trace_id: string;
};
export type RunCounts = Record<"running" | "ok" | "not_ok" | "failed" | "cancelled" | "dead", number>;
export type RunPage = { total: number; counts: RunCounts; runs: Run[] };
export type RunEvent = { run_id: string; kind: string };

export type LookupLink = { label: string; input: string; value: string };
export type LookupItem = {
  title: string;
  text: string;
  highlight?: string | null;
  note?: string | null;
  links?: LookupLink[];
};
export type Lookup = { heading: string; items: LookupItem[] };
export type InspectionDetails = Values & { is_likely: boolean; lookup?: Lookup };

export type Dataset = Choices & {
  id: string;
  name: string;
  title: string | null;
  pack: string;
  query: string | null;
  files: InputFile[];
  saved_at: number;
};
export type Sample = { id: string; title: string; pack: string; query: string };

export type Batch = {
  name: string;
  source: string;
  jobs: number;
  not_ok: number | null;
  started_at: number;
  finished_at: number | null;
};
export type BatchRow = {
  id: string;
  title: string | null;
  status: "ok" | "not-ok" | "failed" | "bad-input";
  verdict: string | null;
  error: string | null;
  run_id: string | null;
  figures: Record<string, number>;
  change: string | null;
};
export type BatchPage = { batch: Batch; columns: string[]; total: number; rows: BatchRow[] };

export type TitleSource = { role: string; path: string };
export type TitleSpec = Choices & {
  pack: string | null;
  query: string | null;
  language: Language;
  sources: TitleSource[];
  window_days: number;
  schedule: string | null;
  alerts: { limits: Record<string, number>; mute: string[]; stopped_after: number | null; notify: string[] };
};
export type Alert = {
  id: number;
  kind: string;
  text: string;
  run_id: string | null;
  raised_at: number;
  ended_at: number | null;
  undelivered: string | null;
};
export type Check = {
  ticket: number;
  done: boolean;
  at: number;
  run_id: string | null;
  new_files: number;
  error: string | null;
};
export type Interval = { estimate: number; low: number; high: number };
export type Change = { before: Interval; after: Interval; difference: Interval };
export type Mark = {
  date: string;
  label: string;
  comparison: { span: [string, string]; metrics: Record<string, Change> } | null;
};
export type Decision = "open" | "confirmed" | "cleared";
export type Flag = {
  account: string;
  kind: string;
  probability: number | null;
  decision: Decision;
  last_flagged: string;
  new: boolean;
};
export type TitleFile = InputFile & {
  status: "waiting" | "read" | "copy" | "expired" | "refused";
  cause?: string;
  pushed: boolean;
  arrived_at: number;
};
export type Title = {
  name: string;
  definition: TitleSpec;
  verdict: string | null;
  answer: string | null;
  limitations: string[];
  run_id: string | null;
  reports: string[];
  window: [string, string] | null;
  next_run: number | null;
  last_check: Check | null;
  metrics: Metric[];
  limits: Record<string, number>;
  marks: Mark[];
  alerts: Alert[];
  past_alerts: Alert[];
  flags: Flag[];
  files: TitleFile[];
  stored_bytes: number;
  plots?: { metric: string; label: string; html: string }[];
};
export type TitleCard = {
  name: string;
  pack: string;
  verdict: string | null;
  alerts: Alert[];
  metric: Metric | null;
  value: number | null;
  change: number | null;
  new_flags: number;
  next_run: number | null;
  sparkline?: string;
};
export type Portfolio = { total: number; with_alerts: number; titles: TitleCard[] };

export type Queue = { skill: string; waiting: number; in_progress: number; oldest_seconds: number };
export type Worker = { name: string; version: string; started_at: number; skills: string[] };
export type LoggedChange = { at: number; who: string; what: string; detail: string | null; status: number };

export type Source = {
  id: string;
  tier: number;
  pack: string;
  authors: string[];
  year: number;
  title: string;
  venue?: string | null;
  doi_or_url: string;
  key_finding?: string | null;
  found?: { source: string; at: string } | null;
};
export type Found = { citations: Source[]; gaps: string[] };
export type CrawlSource = {
  name: string;
  kind: string;
  last_attempt: number | null;
  last_success: number | null;
  error: string | null;
  added: number;
  known: number;
  left_out: number;
};
export type Crawl = { sources: CrawlSource[]; gaps: { pack: string; topic: string }[] };
