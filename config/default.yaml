# Questline's settings, at their defaults. Keep only the lines that you change.
# A variable overrides each: router.max_attempts is QUESTLINE_ROUTER_MAX_ATTEMPTS.

data_dir: # Local state. Default: $XDG_DATA_HOME/questline or ~/.local/share/questline.
server: # A router's URL. With none, run and batch work in their own process.
token: # The API's bearer token. A router takes several, joined by commas.
tokens_file: # Named tokens with roles, as `questline tokens add` writes them.
language: # en or vi. Default: the question's language.
patience_seconds: 300 # How long a client waits out a router's outage.

nats:
  url: # Default: nats://127.0.0.1:4222. Join several with commas. USER:PASSWORD@ or TOKEN@ signs in.
  credentials_file:
  ca_file: # Turns on TLS, with this certificate authority.
  replicas: 1 # Copies of each stream: 3 on a NATS cluster.
  max_bytes: 0 # The most that all streams hold, in one copy; 0 is no limit. A stream over its share drops old messages.

redis:
  url: # Default: redis://127.0.0.1:6379. rediss:// is TLS. Any one node of a Redis Cluster will do.
  ca_file:
  require_durable: false # Refuse to start, rather than warn, without AOF and noeviction.

s3: # With a bucket, inputs and outputs live there.
  bucket:
  endpoint:
  region:
  access_key_id: # Default: the usual AWS_* variables.
  secret_access_key:

blobs:
  folder: # Shared by every router and worker. Without s3.bucket, inputs and outputs live there.
  min_free_bytes: 0 # Kept free there for running work. 0 means 512 MiB or a tenth of the disk, whichever is less.

retention:
  runs_seconds: 172800 # From a run's end.
  blobs_seconds: 259200 # Inputs, large outputs and the step cache. Keep it above runs_seconds.
  events_seconds: 86400

router:
  max_attempts: 3 # At one step.
  retry_seconds: 1 # The first pause between attempts. It doubles, up to a minute.
  run_deadline_seconds: 21600
  needs_input_seconds: 3600 # How long a run waits for a lost input to be uploaded again.
  sweep_seconds: 10 # How long a run may be still before its messages are checked.
  max_active_runs: 20000 # Past this, submissions get 429.
  batch_window: 128 # Unfinished runs of one batch.
  max_upload_bytes: 8589934592
  max_stored_input_bytes: 0 # A quota on all uploads together. 0 is none.
  trace_url: # For the console's links, such as http://localhost:16686/trace/{trace_id}.

titles:
  sources: [] # The folders and s3:// prefixes that titles may pull from. {title} stands for a title's name.
  webhook: # A Slack or Discord address that alerts go to.
  webhooks: {} # Further addresses, by the names that titles' `notify` uses.
  public_url: # The console's address, for the links in alerts. Default: the address that the router listens on.
  at_once: 16 # Titles that one router checks at once.
  spread_seconds: 3600 # A scheduled run starts up to this late, and within a quarter of its period.
  lease_seconds: 30 # How long a silent router keeps a title from the others.
  max_bytes: 17179869184 # Pushed files that one title may hold.

worker:
  slots: 64 # Steps at once, for each skill that reads no files.
  file_slots: 2 # The same, for each skill that does.
  max_input_bytes: 1073741824 # Unpacked input that running steps may hold between them.
  index_cache_bytes: 536870912 # Corpus indexes and embeddings kept in memory.
  lease_seconds: 15 # How long a silent worker keeps its steps. Give routers the same value.
  step_deadline_seconds: 1800
  drain_seconds: 20 # After SIGTERM, before running steps are handed back.
  max_hung_steps: 8 # Steps that ignore cancellation, before the worker exits.

budget: # In tokens of about four characters.
  max_tokens: 180000
  intake_tokens: 30000
  analysis_tokens: 120000
  review_tokens: 30000
  compress_at: 0.5 # The share left at which background prose is shortened.
  summary_only_at: 0.2 # The share left at which reports leave out their detail.

log:
  level: # error, warn, info or debug. Default: info for services, warn for commands.
  format: json # Or text.
  dir: # Also write JSON logs here, one file a day.
  max_files: 7

features:
  cache: true # Reuse a step's result for the same input, settings and build.
  parallel_knowledge: true # Lore looks up knowledge beside core analysis, not after it.
  strict_hooks: false # A failing hook fails the run.
  log_events: true
  audit_gates: true
  compress_context: true

web:
  enabled: false # Lets the evidence step and the web tools use the network.
  searxng_url: # Your own SearXNG, with JSON output turned on.
  brave_key: # Or a Brave Search key.
  brave_url: https://api.search.brave.com
  contact: # Your email address, sent in the User-Agent. Crossref and wikis ask for it.
  allow_hosts: # Private hosts that may be fetched, as HOST or HOST:PORT, joined by commas.
  allow_private: false # Allow them all.
  max_bytes: 16777216 # In one reply.
  timeout_seconds: 20

llm:
  enabled: false
  provider: # anthropic, openai or openai-compatible. Default: from base_url or the keys.
  model: # Default: claude-haiku-4-5, gpt-6-luna, or the only one that base_url lists.
  base_url:
  api_key: # Default: ANTHROPIC_API_KEY or OPENAI_API_KEY.
  plan: true # The model also plans each run's route.
  timeout_seconds: 60
  max_retries: 2
  max_output_tokens: 700
  thinking_tokens: 3000 # Added to max_output_tokens, since thinking counts against the same limit.
  effort: # How hard it thinks, in the provider's word. Default: low for gpt-6-luna when model is not set.
  run_tokens: 30000 # Over all of one run's calls.
  day_tokens: 20000000 # Over the whole cluster, by UTC. Past it, runs go on without the model.
  day_usd: 25 # The same in US dollars, once a price is set.
  input_price: 0 # US dollars for a million tokens. With both at 0, no cost is reported.
  output_price: 0

packs: # Each pack's page lists its settings.
  # matchmaking:
  #   wait_target_seconds: 120
