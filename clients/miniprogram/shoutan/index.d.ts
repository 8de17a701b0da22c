export interface Options {
  /** `wx` or `uni`. */
  host: object;
  baseUrl: string;
  /** An admin's or a referee's token, in place of a user's login. */
  token?: string;
  /** A stream that is silent for this long is connected again. The gateway sends a heartbeat every 10 s. */
  silenceMs?: number;
  /** The wait before a reconnection, which doubles with each failure in a row. */
  backoffMs?: number;
}

/** Its message is in Chinese and fit to show. */
export class ShoutanError extends Error {
  /** 0 when no reply came. */
  status: number;
  /** WeChat's own words for a call that failed, such as a domain that is not registered. */
  errMsg?: string;
}

export interface Status {
  chat_enabled: boolean;
  guest_login: boolean;
  wechat_login: boolean;
  ai_label: string;
  ai_filing: string | null;
}

export interface Tournament {
  id: string;
  name: string;
  venue: string | null;
  start_date: string | null;
  end_date: string | null;
}

export interface Group {
  id: string;
  name: string;
  players: number;
  posted_rounds: number[];
}

export interface Entrant {
  number: string;
  name: string;
  team: string | null;
}

export interface Pairing {
  round: number;
  board: number | null;
  colour: "black" | "white" | null;
  /** Null for a bye. */
  opponent: Entrant | null;
  outcome: "win" | "loss" | "draw" | "bye" | "unknown";
  posted_at: string;
}

export interface Standing extends Entrant {
  rank: number;
  points: number;
  opponent_points: number | null;
  total_score: number | null;
}

export interface Player extends Entrant {
  group: string;
  pairings: Pairing[];
  standing: Standing | null;
}

export interface PlayerInWords extends Player {
  sentences: Record<"pairing" | "results" | "standing" | "prospect", string>;
}

export interface PlayerAddress {
  tournament: string;
  group: string;
  number: string;
}

export interface Following {
  /** Null when no message could be sent to this user. */
  template_id: string | null;
  /** Messages accepted and not yet had. */
  grants: number;
  follows: { id: string; tournament_id: string; group: string; number: string; name: string }[];
}

export interface Card {
  kind: string;
  text: string;
}

export interface Turn {
  id: string;
  question: string;
  status: "open" | "done" | "stopped" | "failed";
  cards: Card[];
  answer: string;
  ai_label: string | null;
  coins: number;
}

type Event<Name, Data> = { id: number; name: Name; data: Data };

export type FinalEvent =
  | Event<"done", { coins: number; stopped: boolean; ai_label: string | null }>
  | Event<"error", { message: string }>;

export type AnswerEvent =
  | Event<"turn", { id: string }>
  | Event<"card", Card>
  | Event<"tool", { name: string; label: string }>
  | Event<"delta" | "replace", { text: string }>
  | Event<"timing", { spans: { name: string; ms: number }[] }>
  | FinalEvent;

export interface Answer {
  readonly turnId: string | null;
  /** All the text so far, with any `replace` applied. */
  readonly text: string;
  /** Null after `close`. It rejects when the question is refused, or the server stays out of reach. */
  readonly finished: Promise<FinalEvent | null>;
  stop(): Promise<void>;
  close(): void;
}

export type Listener = (event: AnswerEvent, answer: Answer) => void;
type Fields = Record<string, string | number | null | undefined>;

export class Shoutan {
  constructor(options: Options);
  status(): Promise<Status>;
  tournaments(q?: string): Promise<Tournament[]>;
  tournament(id: string): Promise<{ tournament: Tournament; groups: Group[] }>;
  standings(tournament: string, group?: string): Promise<{ after_round: number; rows: Standing[] }>;
  /** By name, number or pinyin initials. */
  findPlayers(tournament: string, q: string): Promise<Player[]>;
  player(address: PlayerAddress): Promise<PlayerInWords>;
  follows(): Promise<Following>;
  follow(address: PlayerAddress, templateId: string | null): Promise<Following & { accepted: boolean }>;
  unfollow(followId: string): Promise<null>;
  wallet(): Promise<{ balance: number; entries: { amount: number; turn_id: string | null }[] }>;
  conversations(tournament?: string): Promise<{ id: string; title: string | null }[]>;
  openConversation(tournament: string): Promise<{ id: string }>;
  conversation(id: string): Promise<{ id: string; turns: Turn[] }>;
  ask(conversation: string, content: string, onEvent?: Listener): Answer;
  resume(turnId: string, onEvent?: Listener): Answer;
  /** Any other route. */
  call<Reply = unknown>(method: "GET" | "POST" | "PUT" | "DELETE", path: string, data?: object): Promise<Reply>;
  /** The file goes in the field `file`. */
  upload<Reply = unknown>(path: string, filePath: string, fields?: Fields): Promise<Reply>;
}

export function queryString(query?: Fields): string;
