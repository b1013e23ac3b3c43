// What the console reads of the HTTP API's answers. Only the type checker uses this file.

type Table = Record<string, unknown>;
type Named = { name: string };
type InVhost = { vhost: string; name: string };
type Page<T> = { items: T[]; filtered_count: number; total_count: number; page_count: number };

type Details = { rate: number; samples?: { sample: number; timestamp: number }[] };
type Figures = { [details: `${string}_details`]: Details | undefined };
type Lengths = Figures & { messages?: number; messages_ready?: number; messages_unacknowledged?: number };
type Traffic = { message_stats?: Figures };

type Overview = Traffic & {
  cluster_name: string;
  product_version: string;
  queue_totals: Lengths;
  object_totals: Record<"connections" | "channels" | "consumers" | "queues" | "exchanges", number>;
};
type Listener = { node: string; protocol: string; ip_address: string; port: number };
type Alarm = { node: string; resource: string };

type Member = Named & {
  address: string;
  running: boolean;
  drained: boolean;
  uptime?: number;
  mem_used?: number;
  mem_limit?: number;
  mem_alarm?: boolean;
  disk_free?: number;
  disk_free_alarm?: boolean;
};
type Group = { id: number; leader?: string; term: number; replicas: string[]; current: string[]; log_bytes: number };
type Cluster = { cluster_id: string; members: Member[]; groups: Group[] };

type Declared = InVhost &
  Traffic & { type: string; durable: boolean; auto_delete: boolean; arguments: Table; policy?: string };
type Exchange = Declared & { internal: boolean };
type Queue = Declared &
  Lengths & {
    state: string;
    paused: boolean;
    exclusive: boolean;
    node?: string;
    consumers?: number;
    memory?: number;
    message_bytes_ready?: number;
    messages_postponed?: number;
    messages_dlx?: number;
    operator_policy?: string;
    effective_policy_definition: Table;
  };
type Kind = "exchange" | "queue";
type Binding = {
  vhost: string;
  source: string;
  destination: string;
  destination_type: Kind;
  routing_key: string;
  arguments: Table;
  properties_key: string;
};
type RouteStep = { source: string; destination: string; destination_type: Kind; via: string };
type Link = RouteStep & { keys: string[]; key_count: number };
type RouteMap = { places: { kind: Kind; name: string; type?: string }[]; links: Link[]; link_count: number };
type Explanation = { queues: string[]; steps: RouteStep[] };

type Client = InVhost & { user: string; node: string; state: string };
type Connection = Client & {
  user_provided_name?: string;
  protocol: string;
  auth_mechanism: string;
  channels: number;
  connected_at: number;
  timeout: number;
  frame_max: number;
  recv_oct: number;
  send_oct: number;
  ssl_protocol?: string;
  ssl_cipher?: string;
  peer_cert_subject?: string;
  client_properties: Table;
};
type Channel = Client &
  Traffic & {
    confirm: boolean;
    transactional: boolean;
    consumer_count: number;
    prefetch_count: number;
    messages_unacknowledged: number;
    messages_unconfirmed: number;
    connection_details: Named;
  };
type Consumer = {
  consumer_tag: string;
  queue: InVhost;
  channel_details: Named & { user: string; peer_port: number };
  ack_required: boolean;
  prefetch_count: number;
  activity_status: string;
  messages_unacknowledged: number;
};
type Consumed = { consumer_details: Consumer[] };

type Vhost = Named &
  Lengths &
  Traffic & { description: string; tags: string[]; default_queue_type: string; tracing: boolean };
type User = Named & { tags: string[]; password_hash: string; hashing_algorithm: string; limits: Table };
type Permission = { user: string; vhost: string; configure?: string; exchange?: string; write: string; read: string };
type Policy = InVhost & { pattern: string; "apply-to": string; priority: number; definition: Table };
type Finding = InVhost & { severity: string; object_type: Kind | "consumer"; problem: string; advice: string };

type Message = {
  exchange: string;
  routing_key: string;
  redelivered: boolean;
  properties: Table & { headers?: Table };
  payload: string;
  payload_bytes: number;
  payload_encoding: "string" | "base64";
};
type Browsed = Message & { state: string; delivery_count: number };
type Traced = Message & {
  event: string;
  timestamp: number;
  queues: string[];
  queue_count: number;
  user: string;
  connection: string;
};
type Caught = { items: Traced[]; missed: number; started: boolean };
type Death = { queue: string; reason: string; count: number; time: number; exchange: string; "routing-keys": string[] };
type Transfer = { moved: number; skipped: number; remaining: number; reasons: string[] };

type ImportEntry = { section: string; vhost?: string; name?: string; action?: string; line?: number; reason?: string };
type ImportReport = {
  changes: ImportEntry[];
  unchanged: number;
  unsupported: ImportEntry[];
  ignored: ImportEntry[];
  errors: ImportEntry[];
};
