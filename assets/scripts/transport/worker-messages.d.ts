// What transport/worker.js and assets/workers/worker.js say to each other.
export type ToWorker = { type: "request"; text: string; build: string } | { type: "qr"; link: string };
export type FromWorker =
  | { type: "progress"; percent: number }
  | { type: "ready" }
  | { type: "failed"; cause: string }
  | { type: "reply"; text: string }
  | { type: "qr"; link: string; svg: string };
